/* The end of a shadow ray, once it has been traced. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SHADOW_H
#define CLEAVE_KERNEL_INTEGRATOR_SHADOW_H

#include "kernel/bvh/trace.h"
#include "kernel/integrator/bounce.h"
#include "kernel/integrator/crossing.h"
#include "kernel/integrator/emission.h"
#include "kernel/integrator/shadow_result.h"

/* Dims a shadow ray by one surface; false when nothing is left. */
INLINE bool shadow_through_surface(const KernelScene *scene, Path *shadow, Hit hit)
{
    ShadePoint point = point_from_hit(scene, &shadow->ray, hit);
    point_set_path(scene, shadow, &point);
    if (scene->shaders[point.shader].flags & SHADER_HAS_SURFACE) {
        if (shadow->bounces.transparent++ >= scene->params->integrator.transparent_max_bounce) {
            return false;
        }
        point.bounces.total++;
        shadow->throughput *= shade_opacity(scene, &point).transparency;
    }
    return !is_zero3(shadow->throughput) && path_pass_through(scene, shadow, &point, hit);
}

INLINE void shadow_reach_light(const KernelScene *scene, Path *shadow)
{
    if (shadow->light != NONE) {
        shadow->throughput *= light_shader_factor(
            scene, shadow, &FETCH(scene, lights, shadow->light), shadow->ray.t_max);
    }
    film_add_shadow(scene, shadow);
}

/* Takes a shadow ray through volumes as far as `hit`, and then through that surface or to its
 * light. True if it goes on, to the next hit that trace_closest gives. */
INLINE bool shadow_step(const KernelScene *scene, Path *shadow, Hit hit)
{
    if (HAS(scene, FEATURE_TRANSPARENT_SHADOWS)) {
        shadow_leave_open_volumes(scene, shadow, hit);
        shadow->throughput *= medium_transmittance(scene, shadow, hit.t);
        if (hit.primitive != NONE) {
            return shadow_through_surface(scene, shadow, hit);
        }
    }
    shadow_reach_light(scene, shadow);
    return false;
}

INLINE void shade_shadow(const KernelScene *scene, Path *shadow, Hit hit)
{
    while (shadow_step(scene, shadow, hit)) {
        hit = trace_closest(scene, &shadow->ray);
    }
}

/* `hit` is what trace_shadow gave. True if the ray needs more steps; else it is over. */
INLINE bool resolve_shadow(const KernelScene *scene, Path *shadow, Hit hit)
{
    shadow_count_crossings(scene, shadow, hit);
    const uint result = shadow_result(scene, shadow->ray.flags, hit);
    if (result == SHADOW_CLEAR) {
        shadow_cross_constant_volumes(scene, shadow);
        film_add_shadow(scene, shadow);
    }
    return result == SHADOW_NEEDS_SHADERS;
}

/* All of a shadow ray's work at once. */
MAYBE_INLINE void integrate_shadow(const KernelScene *scene, Path *shadow)
{
    shadow_allow_crossings(scene, shadow);
    const Hit hit = trace_shadow(scene, &shadow->ray);
    if (resolve_shadow(scene, shadow, hit)) {
        shade_shadow(scene, shadow, hit);
    }
}

#endif
