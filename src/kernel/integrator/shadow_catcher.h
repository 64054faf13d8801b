/* Shadow catchers. Each sample is traced twice with the same random numbers. Once a path has met a
 * catcher, its light goes to sums of its own; its catcher-only path, which adds nothing before
 * that, goes on in a scene of only the catchers. The ratio of the two is what the other objects do
 * to the catcher, and it is exactly 1 where neither path meets one of them. film/shadow_catcher.h
 * makes the picture. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SHADOW_CATCHER_H
#define CLEAVE_KERNEL_INTEGRATOR_SHADOW_CATCHER_H

#include "kernel/integrator/passes.h"

/* The world that the path would see if nothing were in the way. */
INLINE float3 world_behind(const KernelScene *scene, const Path *path)
{
    const uint index = HAS(scene, FEATURE_SUN_LIGHTS) ? scene->params->lights.sun_count : 0;
    GLOBAL const LightData *light = &FETCH(scene, lights, index);
    if (!path_sees_light(scene, path, light)) {
        return splat3(0);
    }
    float3 radiance = LOAD3(light->radiance);
    if (light->flags & LIGHT_RUNS_SHADER) {
        ShadePoint point = light_point(scene, light, NONE, &path->ray, RAY_UNLIMITED);
        point_set_path(scene, path, &point);
        radiance *= shade_opacity_for_pass(scene, point).emission;
    }
    return radiance;
}

/* Only what the camera sees is caught: in a reflection a catcher is an ordinary object. */
INLINE void hit_shadow_catcher(const KernelScene *scene, Path *path, uint object)
{
    if (!HAS(scene, FEATURE_SHADOW_CATCHER) ||
        (path->ray.flags & (PATH_TRANSPARENT_BACKGROUND | PATH_HIT_CATCHER)) !=
            PATH_TRANSPARENT_BACKGROUND ||
        (FETCH(scene, objects, object).flags & (OBJECT_SHADOW_CATCHER | OBJECT_HOLDOUT)) !=
            OBJECT_SHADOW_CATCHER) {
        return;
    }
    if (!is_catcher_only_path(scene, path->ray.flags)) {
        const float3 weight = emission_throughput(path);
        film_add_to_alpha(film_pixel(scene, path->pixel), weight);
        if (!scene->params->world.transparent && path->bounces.total == 0 &&
            (film_has(scene, PASS_BACKDROP) || film_has(scene, PASS_ENVIRONMENT))) {
            const float3 behind = film_clamp(scene, weight * world_behind(scene, path), false);
            film_add_vector(scene, path->pixel, PASS_BACKDROP, behind);
            film_add_vector(scene, path->pixel, PASS_ENVIRONMENT, behind);
        }
    }
    path->ray.flags |= PATH_HIT_CATCHER;
}

#endif
