/* Compiling a session's scene, or as little of it as an edit calls for. */
#include "compile/compile.h"
#include "render/bake.h"
#include "render/fingerprint.h"
#include "render/paging.h"
#include "render/pass_tables.h"
#include "render/session.h"

/* A CPU answers this many sooner than a driver builds the program that would. */
enum { FEW_QUERIES = 5000000 };

/* The CPU needs no program built, so it goes first; if a device fails, the next is asked. */
static bool evaluate(void *context, const CompiledScene *compiled, const ShaderQuery *queries,
                     size_t count, float *results, Error *error)
{
    const Session *session = context;
    /* A viewer must not wait for a build here, where the scene cannot be edited. */
    if (session->options.interactive || count <= FEW_QUERIES || compiled->paged.page_count) {
        Device *cpu = cpu_device_create(&session->options, error);
        const bool ok = cpu && paging_evaluate(cpu, compiled, queries, count, results, error);
        if (cpu) {
            cpu->functions->destroy(cpu);
        }
        return ok;
    }
    for (int is_opencl = 0; is_opencl <= 1; is_opencl++) {
        for (size_t i = 0; i < session->own_devices; i++) {
            Device *device = session->devices.items[i];
            if (device->builds_programs == is_opencl &&
                device->functions->evaluate(device, compiled, queries, count, results, error)) {
                return true;
            }
        }
    }
    return false;
}

static void announce(void *context, const Requirements *needs)
{
    const Session *session = context;
    for (size_t i = 0; i < session->own_devices; i++) {
        Device *device = session->devices.items[i];
        if (device->functions->expect) {
            device->functions->expect(device, needs);
        }
    }
}

/* Entering instances slows rays by a sixth or so. For a frame with more paths than this for each
 * vertex, that costs more than to build one BVH of everything again. */
enum { CPU_PATHS_PER_VERTEX = 8, OPENCL_PATHS_PER_VERTEX = 1024 };

static bool is_quick_frame(const Scene *scene, double paths, bool on_opencl)
{
    size_t vertices = 0;
    for (size_t i = 0; i < scene->geometries.count; i++) {
        vertices += geometry_domain_size(&scene->geometries.items[i], DOMAIN_VERTEX);
    }
    return paths < (double)vertices * (on_opencl ? OPENCL_PATHS_PER_VERTEX : CPU_PATHS_PER_VERTEX);
}

/* The length of the render is judged from the devices' guesses and never from a measurement, so
 * that the same command builds the same BVH. */
static CompileOptions compile_options(Session *session, const Scene *scene)
{
    const RenderPlan *plan = &session->render.plan;
    CompileOptions options = {.width = plan->frame.width,
                              .height = plan->frame.height,
                              .seed = plan->frame.seed,
                              .film = plan->frame.layout.params,
                              .aovs = plan->metadata.aovs.items,
                              .film_features = plan->frame.layout.features,
                              .interactive = session->options.interactive,
                              .threads = session->options.threads,
                              .evaluator = {evaluate, session},
                              .ocio_config = session->ocio_config,
                              .log = &session->log};
    double speed = 1;
    bool on_opencl = false;
    for (size_t i = 0; i < session->own_devices; i++) {
        on_opencl |= session->devices.items[i]->builds_programs;
        speed += session->devices.items[i]->paths_per_second;
        const uint64_t bytes = session->devices.items[i]->memory_bytes;
        options.device_bytes = i ? MIN(options.device_bytes, bytes) : bytes;
    }
    const double paths =
        (double)plan->frame.region.width * plan->frame.region.height * plan->samples;
    const double seconds = fmin(paths / speed, plan->time_limit > 0 ? plan->time_limit : INFINITY);
    options.expected_seconds = session->options.interactive ? 0 : seconds;
    options.bvh_per_shape =
        options.interactive || (session->is_animation && is_quick_frame(scene, paths, on_opencl));
    return options;
}

static CompileKey compile_key_of(const Scene *scene, const RenderPlan *plan,
                                 const CompileOptions *options)
{
    const FilmLayout *layout = &plan->frame.layout;
    /* These put tables into the compiled scene that are made for one render. */
    const bool has_tables = (layout->features & (FEATURE_BAKE | FEATURE_CRYPTOMATTE)) ||
                            passes_have(layout->passes, PASS_MOTION);
    CompileKey compile_key = {.serial = has_tables ? 0 : scene->serial,
                              .frame = scene->frame,
                              .seconds = scene->seconds,
                              .width = options->width,
                              .height = options->height,
                              .seed = options->seed,
                              .passes = layout->passes};
    for (size_t part = 0; part < SCENE_PARTS; part++) {
        compile_key.revisions[part] = scene->revisions[part];
    }
    return compile_key;
}

/* With no edit at all, the caller may be asking for files to be looked at again. */
static bool is_camera_edit(const CompileKey *cached, const CompileKey *wanted)
{
    bool same = wanted->serial && cached->serial == wanted->serial &&
                cached->frame == wanted->frame && cached->seconds == wanted->seconds &&
                cached->width == wanted->width && cached->height == wanted->height &&
                cached->seed == wanted->seed && cached->passes == wanted->passes;
    for (size_t part = 0; part < SCENE_PARTS; part++) {
        same &= (cached->revisions[part] != wanted->revisions[part]) == (part == PART_CAMERA);
    }
    return same;
}

bool session_compile(Session *session, const Scene *scene, bool will_render, Error *error)
{
    RenderPlan *plan = &session->render.plan;
    CompiledScene *compiled = &session->compiled;
    CompileOptions options = compile_options(session, scene);
    options.announce = will_render ? announce : NULL;
    const CompileKey wanted = compile_key_of(scene, plan, &options);
    /* Sampling is tuned to the first view, so what is kept changes the noise: only a viewer may. */
    if (session->options.interactive && is_camera_edit(&session->compile_key, &wanted) &&
        compiled->params.film.first_sample == plan->frame.first_sample &&
        compile_camera_only(scene, &options, compiled)) {
        session->compile_key.revisions[PART_CAMERA] = scene->revisions[PART_CAMERA];
        plan->metadata.from_rec709 = compiled->from_rec709;
        plan->frame.scene = scene_identity(scene, compiled, session->compile_key.contents_hash);
        return true;
    }
    session->compile_key = (CompileKey){0};
    pool_forget_scene(&session->render.pool);
    if (!compile_scene(scene, &options, compiled, error) ||
        !add_pass_tables(scene, plan, compiled, error) ||
        ((plan->frame.layout.features & FEATURE_BAKE) &&
         !add_bake_map(scene, plan, compiled, error))) {
        return false;
    }
    session->compile_key = wanted;
    session->compile_key.contents_hash = contents_fingerprint(scene, compiled);
    plan->metadata.from_rec709 = compiled->from_rec709;
    plan->frame.scene = scene_identity(scene, compiled, session->compile_key.contents_hash);
    return true;
}
