/* Builds the world's guide: cuts space into regions with a k-d tree, and weights the world's map in
 * each by the visibility that probe rays find. */
#include "compile/light/guide.h"

#include "base/parallel.h"
#include "compile/light/visibility.h"
#include "compile/light/world_map.h"

#include <stdlib.h>

enum {
    SIDE = 1 << GUIDE_LEVELS,
    PIXELS_PER_REGION = 512,
    MIN_DEPTH = 5,
    PATHS_PER_REGION = 16,
    SUN_RAYS = 128,  /* Per region. */
    MIN_RAYS = 6,    /* Per cell. */
    SPARE_RAYS = 512 /* Per region; they go to its cells by their brightness. */
};

/* The probe rays can miss an opening. So each cell keeps a part of its neighbours' weight, and a
 * part of the region's samples still goes by brightness alone. */
#define NEIGHBOUR_SHARE 0.15f
#define UNGUIDED_SHARE 0.1f
#define MIN_VISIBILITY 1e-3f

typedef struct PointSpan {
    ProbePoint *points;
    size_t count;
} PointSpan;

typedef struct GuideBuilder {
    CompiledScene *out;
    ProbePoint *points;
    size_t count;
    uint depth;
    /* The points of each node of the tree of regions, whose root is 1. */
    PointSpan spans[2 << GUIDE_DEPTH_LIMIT];
} GuideBuilder;

static bool find_points(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const GuideBuilder *guide = context;
    for (size_t path = begin; path < end; path++) {
        trace_probe_path(guide->out, (uint)path, guide->points + path * PROBE_BOUNCES);
    }
    return true;
}

#define DEFINE_COMPARE(axis)                                         \
    static int compare_##axis(const void *a, const void *b)          \
    {                                                                \
        const float first = ((const ProbePoint *)a)->position.axis;  \
        const float second = ((const ProbePoint *)b)->position.axis; \
        return (first > second) - (first < second);                  \
    }
DEFINE_COMPARE(x)
DEFINE_COMPARE(y)
DEFINE_COMPARE(z)

/* The place nearest the middle of sorted points where there is a clear gap, or 0. A cut along a
 * wall would give its points to one region, and by rounding the wall itself to the other. */
static size_t find_gap(PointSpan span, int axis)
{
    const float first = vec3_component(span.points[0].position, axis);
    const float last = vec3_component(span.points[span.count - 1].position, axis);
    const float min_gap = 1e-4f * (last - first) + 1e-5f * fmaxf(fabsf(first), fabsf(last));
    for (size_t i = 0; i < span.count; i++) {
        const size_t at = i % 2 ? span.count / 2 - (i + 1) / 2 : span.count / 2 + i / 2;
        if (at > 0 && vec3_component(span.points[at].position, axis) -
                              vec3_component(span.points[at - 1].position, axis) >
                          min_gap) {
            return at;
        }
    }
    return 0;
}

/* Parts the points about evenly, across the axis that they are most spread along. Too few to part
 * stand for both sides. */
static RegionSplit split_points(PointSpan span, PointSpan sides[2])
{
    ProbePoint *points = span.points;
    const size_t count = span.count;
    int (*const compare[])(const void *, const void *) = {compare_x, compare_y, compare_z};
    double spread[3] = {0};
    uint widest = 0;
    for (uint axis = 0; axis < 3; axis++) {
        double mean = 0;
        for (size_t i = 0; i < count; i++) {
            mean += vec3_component(points[i].position, (int)axis) / (double)count;
        }
        for (size_t i = 0; i < count; i++) {
            spread[axis] += fabs(vec3_component(points[i].position, (int)axis) - mean);
        }
        widest = spread[axis] > spread[widest] ? axis : widest;
    }
    qsort(points, count, sizeof *points, compare[widest]);
    const size_t gap = count < PATHS_PER_REGION ? 0 : find_gap(span, (int)widest);
    if (!gap) {
        sides[0] = sides[1] = span;
        return (RegionSplit){0, 0};
    }
    sides[0] = (PointSpan){points, gap};
    sides[1] = (PointSpan){points + gap, count - gap};
    const Vec3 both = vec3_add(points[gap - 1].position, points[gap].position);
    return (RegionSplit){widest, vec3_component(both, (int)widest) / 2};
}

static void cut_regions(GuideBuilder *guide)
{
    guide->spans[1] = (PointSpan){guide->points, guide->count};
    for (size_t node = 1; node < (size_t)1 << guide->depth; node++) {
        guide->out->region_splits.items[node] =
            split_points(guide->spans[node], &guide->spans[2 * node]);
    }
}

/* The square's edges fold back on themselves. */
static float largest_neighbour(const float *cells, int x, int y)
{
    float largest = 0;
    for (int i = 0; i < 9; i++) {
        const int column = x + i % 3 - 1;
        const int row = y + i / 3 - 1;
        const int u = MIN(MAX(column, 0), SIDE - 1);
        const int v = MIN(MAX(row, 0), SIDE - 1);
        largest =
            fmaxf(largest,
                  cells[(u == column ? v : SIDE - 1 - v) * SIDE + (v == row ? u : SIDE - 1 - u)]);
    }
    return largest;
}

/* Fills in the REGION_ values that follow a region's own map. */
static void weigh_sun(const GuideBuilder *guide, size_t region, WorldCell *own)
{
    const PointSpan span = guide->spans[((size_t)1 << guide->depth) + region];
    const float power = guide->out->params.world.sun_power;
    const float sun = power > 0 ? power * sqrtf(sun_visibility(guide->out, span.points, span.count,
                                                               SUN_RAYS, (uint)region))
                                : 0;
    const float rest =
        (1 - power) * (own->share[0] + own->share[1] + own->share[2] + own->share[3]);
    own[GUIDE_CELLS].share[REGION_SUN_SHARE] = sun_sample_probability(sun, rest);
    /* In the open these weights, which are cosines, average about a third. */
    own[GUIDE_CELLS].share[REGION_OPENNESS] = 3 * (sun + rest);
}

/* Variance is least when a cell's share follows the root mean square of what it gives. */
static void weigh_region(const GuideBuilder *guide, size_t region)
{
    WorldCell *world = guide->out->world_map.items;
    WorldCell *own = world + world_guide_index(guide->out->params.world.levels, (uint)region);
    const PointSpan span = guide->spans[((size_t)1 << guide->depth) + region];
    float seen[SIDE * SIDE];
    double visibility = 0;
    for (uint i = 0; i < SIDE * SIDE; i++) {
        const float brightness = *map_probability(world, GUIDE_LEVELS, i % SIDE, i / SIDE);
        const uint rays = MIN_RAYS + (uint)(brightness * SPARE_RAYS);
        seen[i] = brightness > 0
                      ? sqrtf(cell_visibility(guide->out, span.points, span.count, i % SIDE,
                                              i / SIDE, rays, (uint)region * SIDE * SIDE + i))
                      : 0;
        visibility += brightness * seen[i];
    }
    const float floor = fmaxf((float)visibility * UNGUIDED_SHARE, MIN_VISIBILITY);
    for (uint i = 0; i < SIDE * SIDE; i++) {
        const float weight = fmaxf(
            seen[i], NEIGHBOUR_SHARE * largest_neighbour(seen, (int)(i % SIDE), (int)(i / SIDE)));
        *map_probability(own, GUIDE_LEVELS, i % SIDE, i / SIDE) =
            *map_probability(world, GUIDE_LEVELS, i % SIDE, i / SIDE) * (weight + floor);
    }
    map_sum_upwards(own, GUIDE_LEVELS);
    weigh_sun(guide, region, own);
}

static bool weigh_regions(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    for (size_t region = begin; region < end; region++) {
        weigh_region(context, region);
    }
    return true;
}

static bool build_guide(GuideBuilder *guide, size_t paths, int threads, Error *error)
{
    CompiledScene *out = guide->out;
    if (!parallel_for(threads, paths, 256, find_points, guide, error)) {
        return false;
    }
    for (size_t i = 0; i < paths * PROBE_BOUNCES; i++) {
        if (vec3_length(guide->points[i].normal) > 0) {
            guide->points[guide->count++] = guide->points[i];
        }
    }
    while (guide->depth && guide->count >> guide->depth < PATHS_PER_REGION) {
        guide->depth--;
    }
    if (!guide->depth) {
        return true;
    }
    const uint regions = 1U << guide->depth;
    if (!ARRAY_RESIZE(&out->region_splits, regions, error) ||
        !ARRAY_RESIZE(&out->world_map, world_guide_index(out->params.world.levels, regions),
                      error)) {
        return false;
    }
    cut_regions(guide);
    out->params.world.region_depth = guide->depth;
    return parallel_for(threads, regions, 4, weigh_regions, guide, error);
}

bool compile_world_guide(CompiledScene *compiled, const CompileOptions *options, Error *error)
{
    if (!compiled->params.world.levels) {
        return true;
    }
    const CameraParams *camera = &compiled->params.camera;
    GuideBuilder guide = {.out = compiled, .depth = MIN_DEPTH};
    while (!options->interactive && guide.depth < GUIDE_DEPTH_LIMIT &&
           (uint64_t)PIXELS_PER_REGION << guide.depth < (uint64_t)camera->width * camera->height) {
        guide.depth++;
    }
    const size_t paths = (size_t)PATHS_PER_REGION << guide.depth;
    guide.points = NEW(ProbePoint, paths * PROBE_BOUNCES, error);
    const bool ok = guide.points && build_guide(&guide, paths, options->threads, error);
    memory_free(guide.points);
    return ok;
}
