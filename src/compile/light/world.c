/* The world as a light, and the map by which its directions are sampled. */
#include "compile/light/world.h"

#include "compile/light/visibility.h"
#include "compile/light/world_map.h"
#include "compiled/stored.h"

/* The rise in a sample's mean square that a smaller map may cost. */
#define COARSENING_ALLOWANCE 0.02

enum { PROCEDURAL_LEVELS = 8, MIN_LEVELS = GUIDE_LEVELS, MAX_LEVELS = 10 };
enum { SUN_QUERIES = 32 };

/* An equal-area square of half a panorama's width has cells a little larger than its texels. */
static uint map_levels(const Compiler *compiler, const ShaderSummary *summary)
{
    uint32_t width = summary->environment_width;
    for (size_t i = 0; i < compiler->scene->lights.count; i++) {
        const Light *light = &compiler->scene->lights.items[i];
        if (light->light_type == LIGHT_BACKGROUND && light->map_resolution > 0) {
            width = (uint32_t)light->map_resolution;
        }
    }
    uint levels = width ? MIN_LEVELS : PROCEDURAL_LEVELS;
    while (levels < MAX_LEVELS && 2U << levels < width) {
        levels++;
    }
    return levels;
}

/* The world's radiance at the corners of the map's cells, row by row, and then over its sun. */
static float *measure_corners(const Compiler *compiler, size_t side, Error *error)
{
    const WorldParams *world = &compiler->out->params.world;
    const size_t corners = (side + 1) * (side + 1);
    const size_t count = corners + (world->sun_cap > 0 ? SUN_QUERIES : 0);
    ShaderQuery *queries = NEW(ShaderQuery, count, error);
    float *radiance = queries ? NEW(float, 3 * count, error) : NULL;
    for (size_t y = 0; radiance && y <= side; y++) {
        for (size_t x = 0; x <= side; x++) {
            queries[y * (side + 1) + x] =
                query_beside_sun(world, (float)x / (float)side, (float)y / (float)side);
        }
    }
    for (size_t i = corners; radiance && i < count; i++) {
        queries[i] = query_on_sun(world, (uint)(i - corners), SUN_QUERIES);
    }
    const ShaderEvaluator *evaluator = &compiler->options->evaluator;
    if (radiance &&
        !evaluator->run(evaluator->device, compiler->out, queries, count, radiance, error)) {
        memory_free(radiance);
        radiance = NULL;
    }
    memory_free(queries);
    return radiance;
}

static float brightness_at(const float *radiance, size_t index)
{
    const Vec3 color = vector_at(radiance, index);
    const float sum = fabsf(color.x) + fabsf(color.y) + fabsf(color.z);
    return isfinite(sum) ? sum / 3 : 0;
}

static float cell_brightness(const float *radiance, size_t side, size_t x, size_t y)
{
    float mean = 0;
    for (size_t corner = 0; corner < 4; corner++) {
        mean += brightness_at(radiance, (y + corner / 2) * (side + 1) + x + corner % 2) / 4;
    }
    return mean;
}

/* What the sun adds to the world's mean brightness. */
static double sun_brightness(const WorldParams *world, uint levels, const float *radiance)
{
    const size_t side = ((size_t)1 << levels) + 1;
    double mean = 0;
    for (size_t i = 0; world->sun_cap > 0 && i < SUN_QUERIES; i++) {
        mean += brightness_at(radiance, side * side + i) / SUN_QUERIES;
    }
    return mean * world->sun_cap / 2;
}

/* Fills the map and gives the world's mean brightness. */
static double fill_map(CompiledScene *out, uint levels, const float *radiance)
{
    const uint side = 1U << levels;
    WorldCell *map = out->world_map.items;
    double total = 0;
    for (uint i = 0; i < side * side; i++) {
        const float brightness = cell_brightness(radiance, side, i % side, i / side);
        *map_probability(map, levels, i % side, i / side) = brightness;
        total += brightness;
    }
    for (uint i = 0; total > 0 && i < side * side; i++) {
        float *probability = map_probability(map, levels, i % side, i / side);
        *probability = (float)(*probability / total);
    }
    map_sum_upwards(map, levels);
    return total / side / side;
}

/* How much larger a sample's mean square is, within one square of the guide, if the map stops
 * at `fewer` of its levels. */
static double coarsening_cost(WorldCell *map, uint levels, uint fewer, uint guide_x, uint guide_y)
{
    const uint side = 1U << (levels - GUIDE_LEVELS);
    const uint dropped = levels - fewer;
    double sum = 0;
    for (uint i = 0; i < side * side; i++) {
        const uint x = guide_x * side + i % side;
        const uint y = guide_y * side + i / side;
        const double fine = *map_probability(map, levels, x, y);
        sum +=
            fine > 0 ? fine * fine / *map_probability(map, fewer, x >> dropped, y >> dropped) : 0;
    }
    const double whole = *map_probability(map, GUIDE_LEVELS, guide_x, guide_y);
    return whole > 0 ? sum * (1U << 2 * dropped) / whole - 1 : 0;
}

/* Each fine level is a miss in the cache, which a smooth sky does not repay. A window may see only
 * a dim part of the sky, so the parts count both by their light and evenly. */
static uint useful_levels(WorldCell *map, uint levels)
{
    const uint side = 1U << GUIDE_LEVELS;
    uint useful = levels;
    for (; useful > GUIDE_LEVELS; useful--) {
        double cost = 0;
        for (uint i = 0; i < side * side; i++) {
            cost +=
                coarsening_cost(map, levels, useful - 1, i % side, i / side) *
                (*map_probability(map, GUIDE_LEVELS, i % side, i / side) + 1.0 / (side * side)) / 2;
        }
        if (cost > COARSENING_ALLOWANCE) {
            break;
        }
    }
    return useful;
}

static bool map_world(Compiler *compiler, const ShaderSummary *summary, LightData *light,
                      Error *error)
{
    CompiledScene *out = compiler->out;
    WorldParams *world = &out->params.world;
    if (summary->sun_radius > 0 && summary->sun_direction.z > -summary->sun_radius) {
        world->sun_direction = store_vector(vec3_normalize(summary->sun_direction));
        world->sun_cap = 2 * powf(sinf(summary->sun_radius / 2), 2);
    }
    const uint levels = map_levels(compiler, summary);
    float *radiance = measure_corners(compiler, (size_t)1 << levels, error);
    if (!radiance || !ARRAY_RESIZE(&out->world_map, world_cell_index(levels, 0, 0), error)) {
        memory_free(radiance);
        return false;
    }
    const double rest = fill_map(out, levels, radiance);
    const double sun = sun_brightness(world, levels, radiance);
    light->shader_estimate = (float)(rest + sun);
    light->irradiance = PI * light->shader_estimate;
    memory_free(radiance);
    world->levels = light->irradiance > 0 ? useful_levels(out->world_map.items, levels) : 0;
    out->world_map.count = world_cell_index(world->levels, 0, 0);
    if (sun > 0) {
        world->sun_power = (float)(sun / (sun + rest));
        world->sun_share = sun_sample_probability(sun, rest);
    }
    return true;
}

bool compile_world(Compiler *compiler, Error *error)
{
    const Scene *scene = compiler->scene;
    const Background *background = &scene->background;
    WorldParams *world = &compiler->out->params.world;
    const float strength = background->use_shader ? 1 : 0;
    LightData light = light_begin(compiler, LIGHT_BACKGROUND, object_of_world(scene),
                                  SHADER_DEFAULT_BACKGROUND, (Vec3){strength, strength, strength});
    world->shader = SHADER_DEFAULT_BACKGROUND;
    world->visibility = background->visibility;
    world->transparent = background->transparent;
    world->transparent_roughness = background->transparent && background->transparent_glass
                                       ? powf(background->transparent_roughness_threshold, 2)
                                       : -1;
    /* Scattered rays sample a uniform world as well as shadow rays would, and cost nothing more. */
    const ShaderSummary *summary = &compiler->summaries.shaders.items[world->shader];
    const bool sampled =
        background->use_shader && (light.flags & LIGHT_RUNS_SHADER) && summary->varies;
    return (!sampled || map_world(compiler, summary, &light, error)) &&
           distant_light_append(compiler, &light, error);
}
