/* Adding a path's light to the film. */
#ifndef CLEAVE_KERNEL_FILM_WRITE_H
#define CLEAVE_KERNEL_FILM_WRITE_H

#include "kernel/film/light_passes.h"

/* Light is `indirect` when it has scattered more than once on its way to the camera. */
INLINE float3 film_clamp(const KernelScene *scene, float3 light, bool indirect)
{
    CONSTANT const IntegratorParams *integrator = &scene->params->integrator;
    const float limit =
        indirect ? integrator->sample_clamp_indirect : integrator->sample_clamp_direct;
    const float sum = sum3(fabs(light));
    if (!is_finite(sum)) {
        return splat3(0);
    }
    return light * (sum > limit ? fast_divide(limit, sum) : 1.0f);
}

MAYBE_INLINE void film_add_light(const KernelScene *scene, const Path *path, float3 light,
                                 uint source, uint bounces)
{
    light = film_clamp(scene, light, bounces > 1);
    const uint catching = catcher_flags(scene, path->ray.flags);
    if (catching) {
        if (catching & PATH_HIT_CATCHER) {
            film_add_vector(scene, path->pixel,
                            catching & PATH_CATCHER_ONLY ? PASS_BARE : PASS_CAUGHT, light);
        }
        return;
    }
    film_add3(film_pixel(scene, path->pixel), light);
    if (HAS(scene, FEATURE_SHADOW_CATCHER) && !bounces && source == scene->params->film.world) {
        film_add_vector(scene, path->pixel, PASS_BACKDROP, light);
    }
    if (HAS(scene, FEATURE_LIGHT_PASSES)) {
        film_add_light_passes(scene, path, light, source, bounces);
    }
}

/* Emission that the path's own ray has met, from the object `source` or NONE. */
INLINE void film_add_emission(const KernelScene *scene, const Path *path, float3 light, uint source)
{
    film_add_light(scene, path, light, source, path->bounces.total);
    if (path_needs_denoiser_guides(scene, path)) {
        /* As in Cycles, a mirror's colour counts twice. */
        const float3 tint =
            path->bounces.total ? path->throughput * path_guide_share(path) : splat3(1);
        film_add_vector(scene, path->pixel, PASS_GUIDE_ALBEDO,
                        fmin(light, splat3(1)) * fmin(tint, splat3(1)));
    }
}

/* A shadow ray that has reached its light. */
INLINE void film_add_shadow(const KernelScene *scene, const Path *shadow)
{
    const bool has_source = HAS(scene, FEATURE_LIGHT_PASSES) && shadow->light != NONE;
    film_add_light(scene, shadow, shadow->throughput,
                   has_source ? FETCH(scene, lights, shadow->light).object : NONE,
                   shadow->bounces.total + 1);
}

/* `sums` are red, green, blue and transparency. */
INLINE void film_add_to_alpha(GLOBAL FilmSum *sums, float3 weight)
{
    const float transparency = average3(weight);
    film_add(sums + 3, is_finite(transparency) ? transparency : 0.0f);
}

INLINE void film_add_transparency(const KernelScene *scene, const Path *path, float3 weight)
{
    if (!catcher_flags(scene, path->ray.flags)) {
        film_add_to_alpha(film_pixel(scene, path->pixel), weight);
    }
    if (HAS(scene, FEATURE_SHADOW_CATCHER) && !is_catcher_only_path(scene, path->ray.flags)) {
        film_add_to_alpha(film_pass(scene, path->pixel, PASS_CAUGHT), weight);
    }
}

INLINE void film_count(const KernelScene *scene, uint pixel, uint pass, uint count)
{
    const uint offset = scene->params->film.offset[pass];
    if (HAS(scene, FEATURE_DEBUG_PASSES) && offset != NONE) {
        film_add(film_pixel(scene, pixel) + offset, (float)count);
    }
}

/* The debug passes show the work of each camera ray. */
INLINE void film_count_traversal(const KernelScene *scene, uint pixel, uint ray_flags, Hit hit)
{
    if ((ray_flags & RAY_CAMERA) && !is_catcher_only_path(scene, ray_flags)) {
        film_count(scene, pixel, PASS_BVH_STEPS, hit.steps);
        film_count(scene, pixel, PASS_TRIANGLE_TESTS, hit.tests);
        film_count(scene, pixel, PASS_INSTANCES_ENTERED, hit.instances);
    }
}

#endif
