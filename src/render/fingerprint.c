/* Hashes a scene and its settings, for checkpoints, merging and servers. */
#include "render/fingerprint.h"

#include "scene/digest.h"

uint64_t contents_fingerprint(const Scene *scene, const CompiledScene *compiled)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < scene->shaders.count; i++) {
        digest_shader(&hash, &scene->shaders.items[i]);
    }
    HASH_ARRAY(&hash, compiled->cache.geometry_digests.hashes);
    for (size_t i = 0; i < scene->geometries.count; i++) {
        HASH_ARRAY(&hash, scene->geometries.items[i].shaders);
    }
    for (size_t i = 0; i < scene->objects.count; i++) {
        const Object *object = &scene->objects.items[i];
        digest_object(&hash, object);
        HASH_VALUE(&hash, object->geometry);
    }
    for (size_t i = 0; i < scene->lights.count; i++) {
        digest_fields(&hash, light_fields, &scene->lights.items[i]);
        HASH_VALUE(&hash, scene->lights.items[i].shader);
    }
    HASH_VALUE(&hash, compiled->images_digest);
    if (compiled->needs.features & FEATURE_VOXELS) {
        HASH_VALUE(&hash, compiled->grids_digest);
    }
    if (compiled->color_digest) {
        HASH_VALUE(&hash, compiled->color_digest);
    }
    if (compiled->needs.features & FEATURE_BAKE) {
        const size_t map = compiled->params.film.bake_map;
        hash_bytes(&hash, compiled->texels.items + map,
                   (compiled->texels.count - map) * sizeof(uint));
    }
    HASH_VALUE(&hash, compiled->params.film.bakes_tangent_space);
    return hash;
}

SceneIdentity scene_identity(const Scene *scene, const CompiledScene *compiled, uint64_t contents)
{
    uint64_t hash = contents;
    Integrator integrator = scene->integrator;
    integrator.aa_samples = integrator.seed = integrator.adaptive_min_samples = 0;
    integrator.sample_subset_offset = integrator.sample_subset_length = 0;
    integrator.use_sample_subset = integrator.use_adaptive_sampling = false;
    integrator.adaptive_threshold = 0;
    Camera camera = scene->camera;
    camera.width = camera.height = 0;
    if (!camera.stereo_eye) {
        camera.interocular_distance = camera.convergence_distance = 0;
        camera.pole_merge_angle_from = camera.pole_merge_angle_to = 0;
        camera.use_pole_merge = false;
    }
    FilmSettings film = scene->film;
    film.working_space = NULL; /* The contents hold what it stands for. */
    digest_fields(&hash, integrator_fields, &integrator);
    digest_fields(&hash, camera_fields, &camera);
    digest_fields(&hash, film_fields, &film);
    digest_fields(&hash, background_fields, &scene->background);
    HASH_VALUE(&hash, scene->frame);
    HASH_VALUE(&hash, scene->seconds);
    return (SceneIdentity){hash, scene->is_converted || compiled->images_digest ? 1 : 0};
}

uint64_t frame_identity(const FilmFrame *frame)
{
    uint64_t hash = frame->scene.hash;
    const uint32_t numbers[] = {frame->width, frame->height, frame->seed, frame->first_sample};
    HASH_VALUE(&hash, numbers);
    HASH_VALUE(&hash, frame->layout.params);
    return hash;
}
