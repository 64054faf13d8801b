/* Adding a path's light to the film. */
#ifndef CLEAVE_KERNEL_FILM_WRITE_H
#define CLEAVE_KERNEL_FILM_WRITE_H

#include "kernel/integrator/path.h"

INLINE GLOBAL long *film_pixel(const KernelScene *scene, uint pixel)
{
    const uint x = (pixel & 0xffffU) - scene->tile.x;
    const uint y = (pixel >> 16) - scene->tile.y;
    return scene->film + (ulong)(y * scene->tile.width + x) * scene->params->film.stride;
}

/* `value` must not be a NaN. */
INLINE void film_add(GLOBAL long *sum, float value)
{
    if (value != 0.0f) {
        accumulate(sum, (long)(clamp(value, -FILM_LARGEST, FILM_LARGEST) * FILM_ONE +
                               copysign(0.5f, value)));
    }
}

INLINE void film_add3(GLOBAL long *sums, float3 color)
{
    film_add(sums, color.x);
    film_add(sums + 1, color.y);
    film_add(sums + 2, color.z);
}

/* Light is `indirect` when it has scattered more than once on its way to the camera. */
INLINE float3 film_clamp(const KernelScene *scene, float3 light, bool indirect)
{
    CONSTANT const IntegratorParams *integrator = &scene->params->integrator;
    const float limit = indirect ? integrator->clamp_indirect : integrator->clamp_direct;
    const float sum = sum3(fabs(light));
    if (!is_finite(sum)) {
        return splat3(0);
    }
    return light * (sum > limit ? fast_divide(limit, sum) : 1.0f);
}

/* Emission that the path's own ray has met. */
INLINE void film_add_emission(const KernelScene *scene, const Path *path, float3 light)
{
    film_add3(film_pixel(scene, path->pixel), film_clamp(scene, light, path->bounces.total > 1));
}

/* A shadow ray that has reached its light. */
INLINE void film_add_shadow(const KernelScene *scene, const Path *shadow)
{
    film_add3(film_pixel(scene, shadow->pixel),
              film_clamp(scene, shadow->throughput, shadow->bounces.total > 0));
}

INLINE void film_add_transparency(const KernelScene *scene, const Path *path, float3 weight)
{
    const float transparency = average3(weight);
    film_add(film_pixel(scene, path->pixel) + 3, is_finite(transparency) ? transparency : 0.0f);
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
    if (ray_flags & RAY_CAMERA) {
        film_count(scene, pixel, PASS_BVH_STEPS, hit.steps);
        film_count(scene, pixel, PASS_TRIANGLE_TESTS, hit.tests);
        film_count(scene, pixel, PASS_INSTANCES_ENTERED, hit.instances);
    }
}

#endif
