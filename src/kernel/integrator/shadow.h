/* The end of a shadow ray, once it has been traced. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SHADOW_H
#define CLEAVE_KERNEL_INTEGRATOR_SHADOW_H

#include "kernel/bvh/trace.h"
#include "kernel/integrator/bounce.h"
#include "kernel/integrator/emission.h"
#include "kernel/integrator/verdict.h"

/* Dims a shadow ray by one surface; false when nothing is left. */
INLINE bool shadow_through(const KernelScene *scene, Path *shadow, Hit hit)
{
    ShadePoint point = point_from_hit(scene, &shadow->ray, hit);
    path_reaches(scene, shadow, &point);
    if (scene->shaders[point.shader].flags & SHADER_HAS_SURFACE) {
        if (shadow->bounces.transparent++ >= scene->params->integrator.max_transparent) {
            return false;
        }
        point.bounces.total++;
        shadow->throughput *= shade_unlit(scene, &point).transparency;
    }
    return !is_zero3(shadow->throughput) && path_cross(scene, shadow, &point, hit);
}

/* Takes a shadow ray through volumes as far as `hit`, and then through that surface or to its
 * light. True if it goes on, to the next hit that trace_closest gives. */
INLINE bool shadow_turn(const KernelScene *scene, Path *shadow, Hit hit)
{
    if (HAS(scene, FEATURE_SEE_THROUGH)) {
        if (hit.primitive == NONE && shadow->ray.t_max >= RAY_UNLIMITED) {
            shadow->volumes = volumes_of_world(scene);
        }
        shadow->throughput *= medium_transmittance(scene, shadow, hit.t);
        if (hit.primitive != NONE) {
            return shadow_through(scene, shadow, hit);
        }
    }
    if (shadow->light != NONE) {
        shadow->throughput *=
            light_shading(scene, shadow, &scene->lights[shadow->light], shadow->ray.t_max);
    }
    film_add_shadow(scene, shadow);
    return false;
}

INLINE void shade_shadow(const KernelScene *scene, Path *shadow, Hit hit)
{
    while (shadow_turn(scene, shadow, hit)) {
        hit = trace_closest(scene, &shadow->ray);
    }
}

/* `hit` is what trace_shadow gave. True if the ray needs turns; else it is over. */
INLINE bool settle_shadow(const KernelScene *scene, const Path *shadow, Hit hit)
{
    const uint verdict = shadow_verdict(scene, shadow->ray.flags, hit);
    if (verdict == SHADOW_CLEAR) {
        film_add_shadow(scene, shadow);
    }
    return verdict == SHADOW_NEEDS_SHADERS;
}

/* All of a shadow ray's work at once. */
REPEATED void follow_shadow(const KernelScene *scene, Path *shadow)
{
    const Hit hit = trace_shadow(scene, &shadow->ray);
    if (settle_shadow(scene, shadow, hit)) {
        shade_shadow(scene, shadow, hit);
    }
}

#endif
