/* Builds the kernel's tables for the Cryptomatte and motion vector passes. */
#include "render/pass_tables.h"

#include "compile/context.h"
#include "compiled/stored.h"
#include "film/cryptomatte.h"
#include "render/pass_names.h"

enum { MOTION_STEPS = 3, TRANSFORM_FLOATS = 12 };

/* What has no name is called by its kind and its place in the scene. */
static char *matte_name(const Scene *scene, uint32_t pass, size_t index, Error *error)
{
    if (pass == PASS_MATTE_MATERIAL) {
        const char *name = scene->shaders.items[index].name;
        return name ? string_copy(name, error) : string_format(error, "material_%zu", index);
    }
    const Object *object = &scene->objects.items[index];
    const char *name =
        pass == PASS_MATTE_ASSET && object->asset_name ? object->asset_name : object->name;
    if (!name && object->geometry >= 0) {
        name = scene->geometries.items[object->geometry].name;
    }
    return name ? string_copy(name, error) : string_format(error, "object_%zu", index);
}

static bool add_matte(const Scene *scene, uint32_t pass, PassMetadata *metadata,
                      CompiledScene *compiled, Error *error)
{
    const size_t count = pass == PASS_MATTE_MATERIAL ? scene->shaders.count : scene->objects.count;
    const size_t matte = pass - PASS_MATTE_OBJECT;
    compiled->params.film.mattes[matte] = (uint32_t)compiled->programs.count;
    char **names = NEW(char *, count, error);
    bool ok = names;
    for (size_t i = 0; ok && i < count; i++) {
        names[i] = matte_name(scene, pass, i, error);
        ok = names[i] && ARRAY_PUSH(&compiled->programs, cryptomatte_hash(names[i]), error);
    }
    ok = ok && (metadata->manifests[matte] = cryptomatte_manifest(names, count, error));
    for (size_t i = 0; names && i < count; i++) {
        memory_free(names[i]);
    }
    memory_free((void *)names);
    return ok;
}

/* The first and the last of a motion's transforms stand for the frames before and after. */
static Transform transform_at(const Transform *still, const FloatArray *motion, int step)
{
    Transform transform = *still;
    if (motion->count && step != 1) {
        memcpy(transform.m, motion->items + (step ? motion->count - TRANSFORM_FLOATS : 0),
               sizeof transform.m);
    }
    return transform;
}

static Transform view_at(const Camera *camera, int step)
{
    const Transform place = transform_at(&camera->matrix, &camera->motion, step);
    const Transform to_camera = transform_inverse(&place);
    if (!camera->use_perspective_motion || camera->camera_type != CAMERA_PERSPECTIVE || step == 1) {
        return to_camera;
    }
    const float zoom =
        tanf(camera->fov / 2) / tanf((step ? camera->fov_post : camera->fov_pre) / 2);
    const Transform lens = transform_scaling((Vec3){zoom, zoom, 1});
    return transform_multiply(&lens, &to_camera);
}

/* From the object's space to the camera's at each moment; with no object, from the world's. */
static bool add_motion_entry(const Scene *scene, const Object *object, CompiledScene *compiled,
                             Error *error)
{
    bool ok = true;
    for (int step = 0; ok && step < MOTION_STEPS; step++) {
        Transform map = view_at(&scene->camera, step);
        if (object) {
            const Transform place = transform_at(&object->tfm, &object->motion, step);
            map = transform_multiply(&map, &place);
        }
        ok = ARRAY_APPEND(&compiled->programs, map.m, TRANSFORM_FLOATS, error);
    }
    return ok;
}

static bool object_moves(const Scene *scene, const Object *object)
{
    return object->motion.count ||
           (object->geometry >= 0 && scene->geometries.items[object->geometry].motion.count);
}

static bool add_motions(const Scene *scene, CompiledScene *compiled, Error *error)
{
    const size_t still = compiled->programs.count;
    if (!add_motion_entry(scene, NULL, compiled, error)) {
        return false;
    }
    const size_t table = compiled->programs.count;
    compiled->params.film.motions = (uint32_t)table;
    bool ok = ARRAY_RESIZE(&compiled->programs, table + compiled->objects.count, error);
    for (size_t i = 0; ok && i < compiled->objects.count; i++) {
        const bool moves =
            i < scene->objects.count && object_moves(scene, &scene->objects.items[i]);
        compiled->programs.items[table + i] = (uint32_t)(moves ? compiled->programs.count : still);
        ok = !moves || add_motion_entry(scene, &scene->objects.items[i], compiled, error);
    }
    return ok;
}

bool add_pass_tables(const Scene *scene, RenderPlan *plan, CompiledScene *compiled, Error *error)
{
    FilmParams *film = &compiled->params.film;
    film->first_sample = plan->frame.first_sample;
    film->world = object_of_world(scene);
    film->pass_alpha_threshold =
        plan->frame.layout.features & FEATURE_BAKE ? 0 : scene->film.pass_alpha_threshold;
    film->mist_start = scene->film.mist_start;
    film->mist_scale = scene->film.mist_depth > 0 ? 1 / scene->film.mist_depth : 0;
    film->mist_falloff = scene->film.mist_falloff;
    assign_light_groups(scene, &plan->metadata, compiled);
    bool ok = film->offset[PASS_MOTION] == NONE || add_motions(scene, compiled, error);
    for (uint32_t pass = PASS_MATTE_OBJECT; ok && pass <= PASS_MATTE_ASSET; pass++) {
        ok = film->offset[pass] == NONE || add_matte(scene, pass, &plan->metadata, compiled, error);
    }
    return ok;
}
