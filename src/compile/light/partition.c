/* Splits emitters in two by the best of a few planes, across space or across their axes. */
#include "compile/light/partition.h"

#include "compile/light/cluster.h"

enum {
    BINS = 12,
    SPACE_DIMENSIONS = 3,
    DIMENSIONS = 6,
    SHORT_RUN = 12,  /* So few are just cut across the middle of their longest side. */
    MAX_BINNED = 256 /* Of a longer run, about this many choose the plane. */
};

typedef struct LightBin {
    Bounds bounds;
    double weight;
    Vec3 aim; /* The sum of its emitters' aims, by their weights. */
} LightBin;

typedef struct LightSplit {
    double cost;
    int dimension, bin;
} LightSplit;

Bounds emitter_bounds(const Emitter *emitter)
{
    return bounds_widen((Bounds){emitter->center, emitter->center}, emitter->radius);
}

float bounds_half_area(Bounds bounds)
{
    const Vec3 size = vec3_subtract(bounds.high, bounds.low);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/* Its axis, but the same for both sides of a two-sided one, and zero without a lobe. */
static Vec3 aim_of(const Emitter *emitter)
{
    const bool turns = emitter->two_sided && vec3_dot(emitter->axis, (Vec3){0.8f, 0.5f, 0.3f}) < 0;
    return vec3_scale(emitter->axis, !(emitter->lobe > emitter->omni) ? 0.0f
                                     : turns                          ? -1.0f
                                                                      : 1.0f);
}

static int bin_of(const Emitter *emitter, Bounds centers, int dimension)
{
    const bool in_space = dimension < SPACE_DIMENSIONS;
    const int axis = dimension % SPACE_DIMENSIONS;
    const float low = in_space ? vec3_component(centers.low, axis) : -1;
    const float span = in_space ? vec3_component(centers.high, axis) - low : 2;
    const float place = vec3_component(in_space ? emitter->center : aim_of(emitter), axis);
    return span > 0 ? (int)fminf(fmaxf((place - low) / span * BINS, 0), BINS - 1) : 0;
}

static LightBin merge_bins(LightBin a, LightBin b)
{
    return (LightBin){bounds_merge(a.bounds, b.bounds), a.weight + b.weight,
                      vec3_add(a.aim, b.aim)};
}

/* The error of treating a bin as one light grows with its flux, its size and how its aims differ.
 */
static double cost_of(LightBin bin, PartitionGoal goal)
{
    if (!(bin.weight > 0)) {
        return INFINITY;
    }
    if (goal == PARTITION_FOR_RAYS) {
        return bin.weight * bounds_half_area(bin.bounds);
    }
    const Vec3 size = vec3_subtract(bin.bounds.high, bin.bounds.low);
    const double disorder = 1 - vec3_length(vec3_scale(bin.aim, (float)(1 / bin.weight)));
    return bin.weight * vec3_dot(size, size) * (1 + disorder);
}

static LightSplit best_split_of(const LightBin bins[BINS], int dimension, PartitionGoal goal)
{
    LightSplit best = {INFINITY, 0, 0};
    LightBin after[BINS];
    after[BINS - 1] = bins[BINS - 1];
    for (int bin = BINS - 2; bin > 0; bin--) {
        after[bin] = merge_bins(bins[bin], after[bin + 1]);
    }
    LightBin before = bins[0];
    for (int bin = 1; bin < BINS; bin++) {
        const double cost =
            bins[bin].weight > 0 ? cost_of(before, goal) + cost_of(after[bin], goal) : INFINITY;
        best = cost < best.cost ? (LightSplit){cost, dimension, bin} : best;
        before = merge_bins(before, bins[bin]);
    }
    return best;
}

static LightSplit best_split(const Emitter *emitters, size_t count, Bounds centers,
                             PartitionGoal goal)
{
    const int dimensions = goal == PARTITION_FOR_RAYS ? SPACE_DIMENSIONS : DIMENSIONS;
    LightBin bins[DIMENSIONS][BINS];
    for (int i = 0; i < dimensions * BINS; i++) {
        bins[i / BINS][i % BINS] = (LightBin){.bounds = bounds_empty()};
    }
    for (size_t i = 0; i < count; i += count / MAX_BINNED | 1) {
        const float weight = goal == PARTITION_FOR_RAYS ? 1 : emitter_flux(&emitters[i]);
        const LightBin own = {emitter_bounds(&emitters[i]), weight,
                              vec3_scale(aim_of(&emitters[i]), weight)};
        for (int dimension = 0; dimension < dimensions; dimension++) {
            LightBin *bin = &bins[dimension][bin_of(&emitters[i], centers, dimension)];
            *bin = merge_bins(*bin, own);
        }
    }
    LightSplit best = {INFINITY, 0, 0};
    for (int dimension = 0; dimension < dimensions; dimension++) {
        const LightSplit split = best_split_of(bins[dimension], dimension, goal);
        best = split.cost < best.cost ? split : best;
    }
    return best;
}

size_t partition_emitters(Emitter *emitters, size_t count, PartitionGoal goal)
{
    if (count == 2) {
        return 1;
    }
    Bounds centers = bounds_empty();
    for (size_t i = 0; i < count; i++) {
        centers = bounds_grow(centers, emitters[i].center);
    }
    const Vec3 size = vec3_subtract(centers.high, centers.low);
    const int longest = size.x >= fmaxf(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const LightSplit split = count <= SHORT_RUN && goal == PARTITION_FOR_SAMPLING
                                 ? (LightSplit){0, longest, BINS / 2}
                                 : best_split(emitters, count, centers, goal);
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        if (bin_of(&emitters[i], centers, split.dimension) < split.bin) {
            const Emitter moved = emitters[i];
            emitters[i] = emitters[before];
            emitters[before++] = moved;
        }
    }
    return before && before < count ? before : count / 2;
}
