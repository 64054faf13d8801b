/* The public API's functions that create, describe and destroy a whole scene. */
#include <cleave/edit.h>

#include "base/sized.h"
#include "scene/scene.h"

#include <string.h>

cleave_scene *cleave_scene_create(cleave_error *error)
{
    return scene_create(error);
}

void cleave_scene_destroy(cleave_scene *scene)
{
    scene_destroy(scene);
}

void cleave_scene_get_info(const cleave_scene *scene, cleave_scene_info *info)
{
    cleave_scene_info full = {.size = info->size,
                              .triangles = scene_triangle_count(scene),
                              .objects = scene->objects.count,
                              .geometries = scene->geometries.count,
                              .lights = scene->lights.count,
                              .shaders = scene->shaders.count - BUILT_IN_SHADERS,
                              .width = (uint32_t)scene->camera.width,
                              .height = (uint32_t)scene->camera.height,
                              .samples = (uint32_t)scene->integrator.aa_samples};
    for (size_t i = 0; i < scene->objects.count; i++) {
        const int32_t index = scene->objects.items[i].geometry;
        if (index >= 0) {
            const Geometry *geometry = &scene->geometries.items[index];
            const size_t count = geometry_domain_size(geometry, DOMAIN_FACE);
            full.curves += geometry->kind == GEOMETRY_CURVES ? count : 0;
            full.points += geometry->kind == GEOMETRY_POINTS ? count : 0;
        }
    }
    const Bounds bounds = scene_bounds(scene);
    if (bounds.low.x <= bounds.high.x) {
        memcpy(full.bounds, &bounds, sizeof full.bounds);
    }
    sized_write(info, &full, sizeof full);
}
