/* The light that a scattered ray brings from emitters with shadow linking. The ray itself stops at
 * surfaces that need not shadow them, so they are looked for apart, once for each scattering. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SHADOW_LINKING_H
#define CLEAVE_KERNEL_INTEGRATOR_SHADOW_LINKING_H

#include "kernel/integrator/shadow.h"

/* Adds the `light` of `emitter`, less what its blockers take within `distance` along the ray.
 * This and the functions below give the number of rays that they traced. */
NOINLINE uint add_linked_light(const KernelScene *scene, const Path *path, uint emitter,
                               float distance, float3 light)
{
    Path shadow = *path;
    shadow.throughput = light;
    shadow.ray.flags = RAY_SHADOW | catcher_flags(scene, path->ray.flags);
    shadow.ray.t_max = distance < RAY_UNLIMITED ? distance * SHADOW_REACH : RAY_UNLIMITED;
    shadow.ray.light_object = emitter;
    for (uint rays = 1;; rays++) {
        const Hit hit = trace_shadow(scene, &shadow.ray);
        if (shadow_result(scene, 0, hit) == SHADOW_BLOCKED) {
            return rays;
        }
        shadow_leave_open_volumes(scene, &shadow, hit);
        shadow.throughput *= medium_transmittance(scene, &shadow, hit.t);
        if (hit.primitive == NONE) {
            film_add_emission(scene, path, shadow.throughput, emitter);
            return rays;
        }
        if (!shadow_through_surface(scene, &shadow, hit)) {
            return rays;
        }
    }
}

INLINE uint add_linked_surface(const KernelScene *scene, const Path *path, Hit hit)
{
    ShadePoint point = point_from_hit(scene, &path->ray, hit);
    if (!(scene->shaders[point.shader].flags & SHADER_EMITS)) {
        return 0;
    }
    point_set_path(scene, path, &point);
    return add_linked_light(
        scene, path, hit.object, hit.t,
        surface_hit_radiance(scene, path, &point, shade_opacity(scene, &point).emission));
}

/* Follows the ray from its first hit, and leaves in `*last` the one past which no light is looked
 * for. As in Cycles, that is on an opaque object in set 0, which no linking names, even if it
 * blocks none. */
INLINE uint add_linked_surfaces(const KernelScene *scene, const Path *path, Hit *last)
{
    Hit hit = *last;
    uint rays = 0;
    Ray ray = ray_copy(&path->ray);
    for (uint step = 0; hit.primitive != NONE && step < STEP_LIMIT; step++) {
        if (links_shadows(scene, hit.object) && linked_to_path(scene, path, hit.object)) {
            rays += add_linked_surface(scene, path, hit);
        }
        if (!(hit.flags & PRIM_TRANSPARENT_SHADOW) &&
            FETCH(scene, objects, hit.object).shadow_set == 0) {
            break;
        }
        ray_skip_hit(&ray, hit);
        hit = trace_closest(scene, &ray);
        rays++;
    }
    *last = hit;
    return rays;
}

NOINLINE uint add_linked_lights(const KernelScene *scene, const Path *path, Hit hit)
{
    Hit last = hit;
    uint rays = add_linked_surfaces(scene, path, &last);
    const uint suns = last.primitive == NONE ? scene->params->lights.sun_count : 0;
    uint at = 0;
    for (uint i = 0;; i++) {
        const uint index = i < suns ? i : next_lamp(scene, &path->ray, last.t, &at);
        if (index == NONE) {
            return rays;
        }
        GLOBAL const LightData *light = &FETCH(scene, lights, index);
        if (!links_shadows(scene, light->object) || !path_sees_light(scene, path, light)) {
            continue;
        }
        const LightSample met = i < suns ? sun_light_intersect(light, path->ray.direction)
                                         : lamp_intersect(scene, light, &path->ray);
        if (met.pdf > 0.0f && (i < suns || met.distance < last.t)) {
            rays += add_linked_light(scene, path, light->object, met.distance,
                                     light_hit_radiance(scene, path, index, met));
        }
    }
}

/* `hit` is that of the path's ray. One that has come through a surface has been followed before. */
INLINE uint integrate_linked_lights(const KernelScene *scene, const Path *path, Hit hit)
{
    if (has_shadow_linking(scene) && path->ray.t_min == 0.0f &&
        !(path->ray.flags & (RAY_CAMERA | PATH_SUBSURFACE))) {
        /* Copies, so that the caller's can stay in registers. */
        const Path path_copy = *path;
        const KernelScene scene_copy = *scene;
        return add_linked_lights(IS_NATIVE ? scene : &scene_copy, &path_copy, hit);
    }
    return 0;
}

#endif
