/* Runs the steps of scene compilation in order: settings, shaders, geometry and volumes, then the
 * lights and the BVH side by side, and last the world's guide. */
#include "compile/compile.h"

#include "base/clock.h"
#include "base/parallel.h"
#include "compile/albedo_tables.h"
#include "compile/bvh/bvh.h"
#include "compile/geometry/attributes.h"
#include "compile/geometry/displace.h"
#include "compile/geometry/objects.h"
#include "compile/geometry/placement.h"
#include "compile/geometry/shapes.h"
#include "compile/light/guide.h"
#include "compile/light/lights.h"
#include "compile/settings.h"
#include "compile/shader/cutouts.h"
#include "compile/shader/shaders.h"
#include "compile/volume/volumes.h"
#include "kernel/data/ray_flags.h"

#include <string.h>

/* A BVH of fewer primitives is built too soon for anything to gain by not waiting. */
enum { LARGE_BVH = 1 << 17 };

/* What follows the shapes: three tasks that write to different parts of the compiled scene. */
enum { TASK_LIGHTING, TASK_BVH, TASK_BOUNDS, TASKS };

typedef struct FinishJob {
    Compiler *compiler;
    bool has_textures;
    bool has_moved; /* The top-level BVH is not cached. */
    /* What the lights' shaders run on: the scene without the BVHs, which are changing. */
    CompiledScene without_bvh;
} FinishJob;

static bool compile_geometry(Compiler *compiler, Error *error)
{
    ShapeBuilds builds = {0};
    const bool ok = digest_cache_update(&compiler->out->cache.geometry_digests, compiler->scene,
                                        PART_GEOMETRIES, compiler->options->threads, error) &&
                    compile_objects(compiler, error) && compile_shapes(compiler, &builds, error) &&
                    append_object_attributes(compiler, error) &&
                    displace_shapes(compiler, &builds, error);
    shape_builds_release(&builds);
    return ok;
}

/* Answers from memory when the same is asked of the same world as last time. */
static bool evaluate_lights(void *context, const CompiledScene *compiled,
                            const ShaderQuery *queries, size_t count, float *results, Error *error)
{
    FinishJob *job = context;
    const Compiler *compiler = job->compiler;
    const ShaderEvaluator *device = &compiler->options->evaluator;
    CompileCache *cache = &compiler->out->cache;
    job->without_bvh.params = compiled->params;
    job->without_bvh.textures = compiled->textures;
    job->without_bvh.texels = compiled->texels;
    job->without_bvh.paged = compiled->paged;
    job->without_bvh.needs.features |=
        compiled->needs.features & (FEATURE_16_BIT_TEXELS | FEATURE_PAGED_TEXTURES);
    if (queries->object != NONE) {
        return device->run(device->device, &job->without_bvh, queries, count, results, error);
    }
    uint64_t key = compiler->summaries.shaders.items[SHADER_DEFAULT_BACKGROUND].key;
    hash_bytes(&key, queries, count * sizeof *queries);
    if (key == cache->world) {
        memcpy(results, cache->world_radiance.items, 3 * count * sizeof *results);
        return true;
    }
    cache->world = key;
    cache->world_radiance.count = 0;
    return device->run(device->device, &job->without_bvh, queries, count, results, error) &&
           ARRAY_APPEND(&cache->world_radiance, results, 3 * count, error);
}

static bool compile_lighting(FinishJob *job, Error *error)
{
    Compiler *compiler = job->compiler;
    CompiledScene *out = compiler->out;
    const CompileOptions *options = compiler->options;
    if (!job->has_textures && !compile_textures(options, out, &compiler->summaries, error)) {
        return false;
    }
    CompileOptions cached_options = *options;
    cached_options.evaluator = (ShaderEvaluator){evaluate_lights, job};
    Compiler lighting = *compiler;
    lighting.options = &cached_options;
    if (!compile_lights(&lighting, error) || !compile_cutouts(compiler->scene, out, error)) {
        return false;
    }
    if (options->announce && job->has_moved &&
        out->primitives.count + out->objects.count > LARGE_BVH) {
        options->announce(options->evaluator.device, &out->needs);
    }
    return true;
}

static bool run_task(void *context, size_t task, size_t end, Error *error)
{
    (void)end;
    FinishJob *job = context;
    if (task == TASK_BOUNDS && job->has_moved) {
        update_scene_bounds(job->compiler);
    }
    return task == TASK_BOUNDS ||
           (task == TASK_BVH ? compile_bvh(job->compiler->out, job->compiler->options, error)
                             : compile_lighting(job, error));
}

/* Whether displacement, or the probing of a volume, runs a shader. */
static bool runs_shaders_early(const Compiler *compiler)
{
    bool runs = false;
    for (size_t i = 0; i < compiler->summaries.shaders.count; i++) {
        runs |= compiler->summaries.shaders.items[i].displaces ||
                (compiler->out->shaders.items[i].flags & SHADER_HETEROGENEOUS_VOLUME);
    }
    return runs;
}

/* A path's last ray only gathers emission. Where all of that comes from the world and from suns, it
 * need not find the nearest surface, but only whether there is one. */
static uint find_any_hit_flags(const CompiledScene *out)
{
    bool is_met = out->needs.features & (FEATURE_LAMPS | FEATURE_VOLUME | FEATURE_RAY_PORTAL |
                                         FEATURE_HOLDOUT | FEATURE_SHADOW_CATCHER);
    is_met |= out->params.lights.links_shadows;
    for (size_t i = 0; !is_met && i < out->shapes.count; i++) {
        const Shape *shape = &out->shapes.items[i];
        for (size_t slot = 0; shape->is_used && slot < shape->shaders.count; slot++) {
            is_met |= (out->shaders.items[shape->shaders.items[slot]].flags & SHADER_EMITS) != 0;
        }
    }
    return is_met ? 0 : PATH_EMISSION_ONLY;
}

/* Images are decoded while the BVHs are built, unless shapes or volumes depend on them. */
static bool compile_contents(Compiler *compiler, Error *error)
{
    CompiledScene *out = compiler->out;
    convert_thin_film_table(out);
    FinishJob job = {.compiler = compiler, .has_textures = runs_shaders_early(compiler)};
    if ((job.has_textures &&
         !compile_textures(compiler->options, out, &compiler->summaries, error)) ||
        !compile_geometry(compiler, error) || !compile_volumes(compiler, error)) {
        return false;
    }
    job.has_moved = update_placement(out);
    job.without_bvh = *out;
    job.without_bvh.bvh_nodes.count = job.without_bvh.bvh_primitives.count =
        job.without_bvh.cache.cache_id = 0;
    const bool ok = parallel_for(compiler->options->threads, TASKS, 1, run_task, &job, error);
    out->params.features = out->needs.features;
    bvh_bind_roots(out);
    out->params.any_hit_flags = ok ? find_any_hit_flags(out) : 0;
    out->bounds = out->cache.bounds;
    return ok;
}

bool compile_scene(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                   Error *error)
{
    Compiler compiler = {.scene = scene, .options = options, .out = compiled};
    compiled_restart(compiled);
    compiled->needs = (Requirements){.features = options->film_features, .lobes = 1};
    compiled->params = (Params){
        .bvh_root = NONE, .frame = scene->frame, .seconds = scene->seconds, .film = options->film};
    compiled->triangle_count = scene_triangle_count(scene);
    bool ok = compile_albedo_tables(compiled, error) &&
              compile_integrator(scene, options, compiled, error) &&
              compile_camera(scene, options, compiled, error) &&
              compile_shaders(scene, options, compiled, &compiler.summaries, error) &&
              compile_contents(&compiler, error);
    const double start = clock_seconds();
    ok = ok && compile_world_guide(compiled, options, error);
    compiled->guide_seconds = clock_seconds() - start;
    shader_summaries_release(&compiler.summaries);
    compiled_commit(compiled);
    if (!ok) {
        compiled_release(compiled);
    }
    return ok;
}

/* Dicing follows the camera, and so does which volumes may hold it. */
static bool depends_on_view(const Scene *scene, const CompiledScene *compiled)
{
    bool depends = compiled->follows_camera ||
                   (compiled->needs.features & (FEATURE_VOLUME | FEATURE_CAMERA_MOTION));
    for (size_t i = 0; i < scene->geometries.count; i++) {
        depends |= geometry_is_diced(&scene->geometries.items[i]);
    }
    return depends;
}

bool compile_camera_only(const Scene *scene, const CompileOptions *options, CompiledScene *compiled)
{
    CompiledScene fresh = {0};
    const bool is_enough =
        !depends_on_view(scene, compiled) && compile_camera(scene, options, &fresh, NULL) &&
        fresh.needs.features == (compiled->needs.features & FEATURE_PANORAMA) &&
        memcmp((const void *)fresh.camera_tables.items, (const void *)compiled->camera_tables.items,
               fresh.camera_tables.count * sizeof(float)) == 0;
    if (is_enough) {
        compiled->params.camera = fresh.params.camera;
        compiled->guide_seconds = 0;
        compiled->work = (CompileWork){0};
    }
    compiled_release(&fresh);
    return is_enough;
}
