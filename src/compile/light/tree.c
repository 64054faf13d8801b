/* Builds the light tree from the top down, a level at a time. */
#include "compile/light/tree.h"

#include "compiled/stored.h"

enum { WIDTH = 4, MAX_LEAVES = 6, BINS = 12 };

/* A run of the emitters. */
typedef struct EmitterRun {
    size_t first, count;
} EmitterRun;

typedef ARRAY(EmitterRun) EmitterRuns;

typedef struct LightBin {
    Bounds bounds;
    double power;
} LightBin;

static Bounds emitter_bounds(const Emitter *emitter)
{
    return bounds_widen((Bounds){emitter->center, emitter->center}, emitter->radius);
}

/* The cone about the mean normal that holds every emitter's. Two-sided ones may be turned over. */
static void bound_normals(const Emitter *emitters, size_t count, LightNode *node)
{
    const bool two_sided = node->flags & NODE_TWO_SIDED;
    Vec3 sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum = vec3_add(sum,
                       vec3_scale(emitters[i].axis,
                                  two_sided && vec3_dot(sum, emitters[i].axis) < 0 ? -1.0f : 1.0f));
    }
    const Vec3 axis = vec3_length(sum) > 1e-4f ? vec3_normalize(sum) : emitters[0].axis;
    node->axis = store_vector(axis);
    for (size_t i = 0; i < count && node->cos_normals > -1; i++) {
        float cosine = vec3_dot(axis, emitters[i].axis);
        cosine = fminf(fmaxf(two_sided ? fabsf(cosine) : cosine, -1), 1);
        if (emitters[i].cos_normals < 1) {
            cosine = cosf(fminf(acosf(cosine) + acosf(emitters[i].cos_normals), PI));
        }
        node->cos_normals = fminf(node->cos_normals, cosine);
    }
}

static LightNode bound_emitters(const Emitter *emitters, size_t count)
{
    LightNode node = {.cos_normals = 1, .cos_emission = 1, .first = emitters[0].light};
    Bounds bounds = bounds_empty();
    double power = 0;
    for (size_t i = 0; i < count; i++) {
        bounds = bounds_merge(bounds, emitter_bounds(&emitters[i]));
        power += emitters[i].power;
        node.flags |= emitters[i].flags;
        node.cos_emission = fminf(node.cos_emission, emitters[i].cos_emission);
    }
    const Vec3 center = count == 1 ? emitters[0].center : bounds_center(bounds);
    for (size_t i = 0; i < count; i++) {
        node.radius = fmaxf(node.radius, (vec3_length(vec3_subtract(emitters[i].center, center)) +
                                          emitters[i].radius) *
                                             1.0001f);
    }
    node.center = store_vector(center);
    node.power = (float)power;
    bound_normals(emitters, count, &node);
    return node;
}

static int bin_of(const Emitter *emitter, Bounds centers, int axis)
{
    const float low = vec3_component(centers.low, axis);
    const float span = vec3_component(centers.high, axis) - low;
    return span > 0
               ? (int)fminf((vec3_component(emitter->center, axis) - low) / span * BINS, BINS - 1)
               : 0;
}

/* The error of treating bins as one light grows with their power and their size. */
static double cost_of(const LightBin *bins, int first, int end)
{
    LightBin sum = {bounds_empty(), 0};
    for (int i = first; i < end; i++) {
        sum = (LightBin){bounds_merge(sum.bounds, bins[i].bounds), sum.power + bins[i].power};
    }
    return sum.power > 0 ? sum.power * pow(bounds_diagonal(sum.bounds), 2) : INFINITY;
}

typedef struct LightSplit {
    double cost;
    int axis, bin;
} LightSplit;

static LightSplit best_split(const Emitter *emitters, size_t count, Bounds centers)
{
    LightSplit best = {INFINITY, 0, 0};
    for (int axis = 0; axis < 3; axis++) {
        LightBin bins[BINS];
        for (int i = 0; i < BINS; i++) {
            bins[i] = (LightBin){bounds_empty(), 0};
        }
        for (size_t i = 0; i < count; i++) {
            LightBin *bin = &bins[bin_of(&emitters[i], centers, axis)];
            *bin = (LightBin){bounds_merge(bin->bounds, emitter_bounds(&emitters[i])),
                              bin->power + emitters[i].power};
        }
        for (int bin = 1; bin < BINS; bin++) {
            const double cost = cost_of(bins, 0, bin) + cost_of(bins, bin, BINS);
            best = cost < best.cost ? (LightSplit){cost, axis, bin} : best;
        }
    }
    return best;
}

static void swap_emitters(Emitter *a, Emitter *b)
{
    const Emitter moved = *a;
    *a = *b;
    *b = moved;
}

/* Reorders two or more emitters into two runs, and gives the length of the first. */
static size_t partition_emitters(Emitter *emitters, size_t count)
{
    Bounds centers = bounds_empty();
    for (size_t i = 0; i < count; i++) {
        centers = bounds_grow(centers, emitters[i].center);
    }
    const LightSplit split = best_split(emitters, count, centers);
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        if (bin_of(&emitters[i], centers, split.axis) < split.bin) {
            swap_emitters(&emitters[i], &emitters[before++]);
        }
    }
    return before ? before : count / 2;
}

/* Appends the runs of a node's children. Distant lights are always children of the root. */
static bool append_children(Emitter *emitters, EmitterRun run, EmitterRuns *runs, Error *error)
{
    while (run.count && (run.count <= MAX_LEAVES || (emitters[run.first].flags & NODE_DISTANT))) {
        if (!ARRAY_PUSH(runs, ((EmitterRun){run.first, 1}), error)) {
            return false;
        }
        run = (EmitterRun){run.first + 1, run.count - 1};
    }
    EmitterRun parts[WIDTH] = {run};
    for (int made = 1; run.count && made < WIDTH; made++) {
        EmitterRun *longest = parts;
        for (int i = 1; i < made; i++) {
            longest = parts[i].count > longest->count ? &parts[i] : longest;
        }
        const size_t before = partition_emitters(emitters + longest->first, longest->count);
        parts[made] = (EmitterRun){longest->first + before, longest->count - before};
        longest->count = before;
    }
    return ARRAY_APPEND(runs, parts, run.count ? WIDTH : 0, error);
}

/* Moves the guessed triangles to the end, and gives their number, unless they are all there is. */
static size_t partition_estimated(Emitter *emitters, size_t count)
{
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(emitters[i].flags & NODE_GUESSED_MESHES)) {
            swap_emitters(&emitters[i], &emitters[known++]);
        }
    }
    for (size_t i = 0; !known && i < count; i++) {
        emitters[i].flags &= ~(uint)(NODE_GUESSED | NODE_GUESSED_MESHES);
    }
    return known ? count - known : 0;
}

/* Node i of the tree covers runs[i]. */
static bool expand_node(CompiledScene *out, Emitter *emitters, EmitterRuns *runs, uint index,
                        Error *error)
{
    const size_t first = runs->count;
    const EmitterRun run = runs->items[index];
    const size_t guesses = index ? 0 : partition_estimated(emitters, run.count);
    if (!append_children(emitters, (EmitterRun){run.first, run.count - guesses}, runs, error) ||
        (guesses && !ARRAY_PUSH(runs, ((EmitterRun){run.count - guesses, guesses}), error)) ||
        !ARRAY_RESIZE(&out->light_tree, runs->count, error)) {
        return false;
    }
    LightNode *nodes = out->light_tree.items;
    nodes[index].first = (uint)first;
    nodes[index].children = (uint)(runs->count - first);
    for (size_t i = first; i < runs->count; i++) {
        nodes[i] = bound_emitters(emitters + runs->items[i].first, runs->items[i].count);
        nodes[index].flags |=
            nodes[i].flags & NODE_GUESSED_MESHES ? 0 : nodes[i].flags & NODE_GUESSED;
        nodes[i].parent = index;
        nodes[i].next = i + 1 < runs->count ? (uint)i + 1 : nodes[index].next;
    }
    return true;
}

bool compile_light_tree(CompiledScene *out, Emitters *emitters, Error *error)
{
    EmitterRuns runs = {0};
    bool ok = ARRAY_PUSH(&runs, ((EmitterRun){0, emitters->count}), error) &&
              ARRAY_PUSH(&out->light_tree, (LightNode){.next = NONE}, error);
    for (uint index = 0; ok && emitters->count && index < runs.count; index++) {
        if (index && runs.items[index].count == 1) {
            out->lights.items[out->light_tree.items[index].first].node = index;
        } else {
            ok = expand_node(out, emitters->items, &runs, index, error);
        }
    }
    ARRAY_FREE(&runs);
    return ok;
}
