#include "compile/compile.h"

#include "base/clock.h"
#include "compile/albedo_tables.h"
#include "compile/bvh/bvh.h"
#include "compile/geometry/displace.h"
#include "compile/geometry/objects.h"
#include "compile/geometry/shapes.h"
#include "compile/light/guide.h"
#include "compile/light/lights.h"
#include "compile/settings.h"
#include "compile/volumes.h"

#include <string.h>

static bool compile_geometry(Compiler *compiler, Error *error)
{
    ShapeBuilds builds = {0};
    const bool ok = compile_objects(compiler, error) && compile_shapes(compiler, &builds, error) &&
                    displace_shapes(compiler, builds.items, error);
    shape_builds_release(&builds);
    return ok;
}

bool compile_scene(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                   Error *error)
{
    Compiler compiler = {.scene = scene, .options = options, .out = compiled};
    compiled->needs =
        (Requirements){.features = options->film_features, .lobes = 1, .stack_slots = 1};
    compiled->params = (Params){
        .bvh_root = NONE, .frame = scene->frame, .seconds = scene->seconds, .film = options->film};
    compiled->triangle_count = scene_triangle_count(scene);
    compiled->bounds = scene_bounds(scene);
    bool ok = compile_albedo_tables(compiled, error) &&
              compile_integrator(scene, options, compiled, error) &&
              compile_camera(scene, options, compiled, error) &&
              compile_shaders(scene, options, compiled, &compiler.summaries, error) &&
              compile_geometry(&compiler, error) && compile_volumes(&compiler, error) &&
              compile_lights(&compiler, error);
    compiled->params.features = compiled->needs.features;
    ok = ok && compile_bvh(compiled, options, error);
    const double start = clock_seconds();
    ok = ok && compile_world_guide(compiled, options->threads, error);
    compiled->survey_seconds = clock_seconds() - start;
    shader_summaries_release(&compiler.summaries);
    if (!ok) {
        compiled_release(compiled);
    }
    return ok;
}

/* Dicing follows the camera, and so does which volumes may hold it. */
static bool depends_on_view(const Scene *scene, const CompiledScene *compiled)
{
    bool depends = compiled->needs.features & (FEATURE_VOLUME | FEATURE_CAMERA_MOTION);
    for (size_t i = 0; i < scene->geometries.count; i++) {
        depends |= scene->geometries.items[i].subdivision != SUBDIVISION_NONE;
    }
    return depends;
}

bool compile_camera_again(const Scene *scene, const CompileOptions *options,
                          CompiledScene *compiled)
{
    CompiledScene fresh = {0};
    const bool is_enough =
        !depends_on_view(scene, compiled) && compile_camera(scene, options, &fresh, NULL) &&
        fresh.needs.features == (compiled->needs.features & FEATURE_PANORAMA) &&
        memcmp((const void *)fresh.camera_tables.items, (const void *)compiled->camera_tables.items,
               fresh.camera_tables.count * sizeof(float)) == 0;
    if (is_enough) {
        compiled->params.camera = fresh.params.camera;
        compiled->survey_seconds = 0;
    }
    compiled_release(&fresh);
    return is_enough;
}
