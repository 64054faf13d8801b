/* Builds the world's guide: cuts space into regions, and weights the world's map in each by the
 * way its surfaces face and by what probe rays find to be visible. This counts as rendering, so
 * the rays are few, and neighbouring regions pool what they find. */
#include "compile/light/guide.h"

#include "base/parallel.h"
#include "compile/light/regions.h"
#include "compile/light/world_map.h"

#include <float.h>

enum {
    SIDE = 1 << GUIDE_LEVELS,
    PIXELS_PER_REGION = 512,
    MIN_DEPTH = 5,
    PATHS_PER_REGION = 10,
    SKY_RAYS = 112, /* Per region. Half as many serve outdoors, but miss a room's windows. */
    SUN_RAYS = 24,
    POOL_DEPTH = 4 /* Regions share rays within subtrees that are this deep. */
};

/* A region's own rays are weighed against its parent's estimate as if that were this many rays. */
#define PARENT_RAYS 3.0f

/* The probe rays can miss an opening. So each cell keeps a part of its neighbours' weight, and a
 * part of the region's samples still goes by brightness alone. */
#define NEIGHBOUR_SHARE 0.15f
#define UNGUIDED_SHARE 0.1f
#define MIN_VISIBILITY 1e-3f

typedef struct GuideBuilder {
    CompiledScene *out;
    int threads;
    ProbePoint *points;
    uint depth, pool_depth;
    PointSpan spans[2 << GUIDE_DEPTH_LIMIT];
    ProbeTarget targets[PROBE_TARGETS];
} GuideBuilder;

/* Of one node of the tree of regions, for each target. */
typedef struct RayTally {
    float rays[PROBE_TARGETS], visible[PROBE_TARGETS];
} RayTally;

static bool trace_paths(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const GuideBuilder *guide = context;
    for (size_t path = begin; path < end; path++) {
        trace_probe_path(guide->out, (uint)path, guide->points + path * PROBE_BOUNCES);
    }
    return true;
}

/* Traces the paths that `depth` needs, and gathers their points. */
static void find_points(GuideBuilder *guide)
{
    const size_t paths = (size_t)PATHS_PER_REGION << guide->depth;
    parallel_for(guide->threads, paths, 64, trace_paths, guide, NULL);
    size_t count = 0;
    for (size_t i = 0; i < paths * PROBE_BOUNCES; i++) {
        if (guide->points[i].is_found) {
            guide->points[count++] = guide->points[i];
        }
    }
    guide->spans[1] = (PointSpan){guide->points, count};
}

static float *cell_share(WorldCell *map, uint cell)
{
    return map_probability(map, GUIDE_LEVELS, cell % SIDE, cell / SIDE);
}

/* Rays go to the cells that the region faces: half of them evenly, and half by brightness. */
static void survey_region(const GuideBuilder *guide, uint node, float facing[PROBE_TARGETS],
                          RayTally *tally)
{
    float wanted[PROBE_TARGETS];
    float total = FLT_MIN;
    probe_facing(guide->spans[node], guide->targets, facing);
    for (uint i = 0; i < PROBE_SUN; i++) {
        const float brightness = *cell_share(guide->out->world_map.items, i);
        wanted[i] = brightness > 0 ? sqrtf(facing[i]) * (brightness + 1.0f / PROBE_SUN) : 0;
        total += wanted[i];
    }
    wanted[PROBE_SUN] = guide->out->params.world.sun_power > 0 ? total * SUN_RAYS / SKY_RAYS : 0;
    /* Fractions of a ray are carried on, from a start that differs between neighbours. */
    float due = (float)(node * 633 % 1024) / 1024;
    for (uint i = 0; i < PROBE_TARGETS; i++) {
        due += wanted[i] / total * SKY_RAYS;
        const uint rays = (uint)due;
        due -= (float)rays;
        const ProbeResult result = probe_target(guide->out, guide->spans[node], &guide->targets[i],
                                                rays, node * PROBE_TARGETS + i);
        tally->rays[i] = result.rays;
        tally->visible[i] = result.visible;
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
        const float cell =
            cells[(u == column ? v : SIDE - 1 - v) * SIDE + (v == row ? u : SIDE - 1 - u)];
        largest = MAX(largest, cell);
    }
    return largest;
}

/* Fills in the REGION_ values that follow a region's own map. */
static void weigh_sun(const WorldParams *world, float seen, WorldCell *own)
{
    const float sun = world->sun_power * seen;
    const float rest =
        (1 - world->sun_power) * (own->share[0] + own->share[1] + own->share[2] + own->share[3]);
    own[GUIDE_CELLS].share[REGION_SUN_SHARE] = sun_sample_probability(sun, rest);
    /* In the open these weights, which are cosines, average about a third. */
    own[GUIDE_CELLS].share[REGION_OPENNESS] = 3 * (sun + rest);
}

/* Variance is least when a cell's share follows the root mean square of what it gives. */
static void weigh_region(CompiledScene *out, uint region, const float *facing, const float *visible)
{
    WorldCell *world = out->world_map.items;
    WorldCell *own = world + world_guide_index(out->params.world.levels, region);
    float seen[PROBE_SUN];
    float visibility = 0;
    for (uint i = 0; i < PROBE_SUN; i++) {
        seen[i] = *cell_share(world, i) > 0 ? sqrtf(facing[i] * visible[i]) : 0;
        visibility += *cell_share(world, i) * seen[i];
    }
    const float floor = fmaxf(visibility * UNGUIDED_SHARE, MIN_VISIBILITY);
    for (uint i = 0; i < PROBE_SUN; i++) {
        const float nearby = largest_neighbour(seen, (int)(i % SIDE), (int)(i / SIDE));
        *cell_share(own, i) =
            *cell_share(world, i) * (MAX(seen[i], NEIGHBOUR_SHARE * nearby) + floor);
    }
    map_sum_upwards(own, GUIDE_LEVELS);
    weigh_sun(&out->params.world, sqrtf(facing[PROBE_SUN] * visible[PROBE_SUN]), own);
}

/* Sums the leaves' tallies up a subtree. Then, from its root down, turns each `visible` into the
 * share of the target that is estimated to be in view. */
static void pool_tallies(RayTally *tallies, size_t leaves)
{
    for (size_t node = leaves - 1; node > 0; node--) {
        const RayTally *children = &tallies[2 * node];
        for (uint i = 0; i < PROBE_TARGETS; i++) {
            tallies[node].rays[i] = children[0].rays[i] + children[1].rays[i];
            tallies[node].visible[i] = children[0].visible[i] + children[1].visible[i];
        }
    }
    float rays = FLT_MIN;
    float visible = 0;
    for (uint i = 0; i < PROBE_TARGETS; i++) {
        rays += tallies[1].rays[i];
        visible += tallies[1].visible[i];
    }
    for (uint i = 0; i < PROBE_TARGETS; i++) {
        RayTally *root = &tallies[1];
        root->visible[i] = root->rays[i] > 0 ? root->visible[i] / root->rays[i] : visible / rays;
    }
    for (size_t node = 2; node < 2 * leaves; node++) {
        RayTally *own = &tallies[node];
        for (uint i = 0; i < PROBE_TARGETS; i++) {
            own->visible[i] = (own->visible[i] + PARENT_RAYS * tallies[node / 2].visible[i]) /
                              (own->rays[i] + PARENT_RAYS);
        }
    }
}

static bool weigh_pool(void *context, size_t pool, size_t end, Error *error)
{
    (void)end;
    (void)error;
    const GuideBuilder *guide = context;
    const uint leaves = 1U << guide->pool_depth;
    const uint first = (uint)pool * leaves;
    RayTally tallies[2 << POOL_DEPTH] = {0};
    float facing[1 << POOL_DEPTH][PROBE_TARGETS];
    for (uint i = 0; i < leaves; i++) {
        survey_region(guide, (1U << guide->depth) + first + i, facing[i], &tallies[leaves + i]);
    }
    pool_tallies(tallies, leaves);
    for (uint i = 0; i < leaves; i++) {
        weigh_region(guide->out, first + i, facing[i], tallies[leaves + i].visible);
    }
    return true;
}

static bool build_guide(GuideBuilder *guide, Error *error)
{
    CompiledScene *out = guide->out;
    find_points(guide);
    while (guide->depth && guide->spans[1].count >> guide->depth < POINTS_PER_REGION) {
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
    cut_regions(guide->spans, guide->depth, out->region_splits.items);
    out->params.world.region_depth = guide->depth;
    aim_probes(out, guide->targets);
    /* A small tree is still cut into enough pools to keep a few cores busy. */
    guide->pool_depth = MIN(POOL_DEPTH, (guide->depth + 1) / 2 - (guide->depth > MIN_DEPTH));
    return parallel_for(guide->threads, regions >> guide->pool_depth, 1, weigh_pool, guide, error);
}

bool compile_world_guide(CompiledScene *compiled, const CompileOptions *options, Error *error)
{
    /* Probes take a caster for a wall, and would starve the world's caustics of samples. */
    const bool casts_caustics =
        (compiled->needs.features & FEATURE_SHADOW_CAUSTICS) &&
        (compiled->lights.items[compiled->params.lights.sun_count].flags & LIGHT_CAUSTIC);
    if (!compiled->params.world.levels || casts_caustics) {
        return true;
    }
    const CameraParams *camera = &compiled->params.camera;
    uint depth = MIN_DEPTH;
    while (!options->interactive && depth < GUIDE_DEPTH_LIMIT &&
           (uint64_t)PIXELS_PER_REGION << depth < (uint64_t)camera->width * camera->height) {
        depth++;
    }
    GuideBuilder *guide = NEW(GuideBuilder, 1, error);
    ProbePoint *points = NEW(ProbePoint, (size_t)PATHS_PER_REGION * PROBE_BOUNCES << depth, error);
    bool ok = guide && points;
    if (ok) {
        guide->out = compiled;
        guide->threads = options->threads;
        guide->points = points;
        guide->depth = depth;
        ok = build_guide(guide, error);
    }
    memory_free(points);
    memory_free(guide);
    return ok;
}
