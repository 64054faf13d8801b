/* A light sample: the direction, radiance and pdf with which a light reaches a point. */
#ifndef CLEAVE_KERNEL_LIGHT_SAMPLE_H
#define CLEAVE_KERNEL_LIGHT_SAMPLE_H

#include "kernel/math/warp.h"
#include "kernel/ray.h"

/* A light without size has a pdf of 1, and its irradiance as `radiance`. */
typedef struct LightSample {
    float3 direction; /* Towards the light. */
    float3 radiance;
    float distance; /* RAY_UNLIMITED for the sun and the world. */
    float pdf;      /* By solid angle; 0 when there is no light that way. */
} LightSample;

INLINE LightSample light_sample_of(float3 direction, float3 radiance, float distance, float pdf)
{
    const LightSample sample = {direction, radiance, distance, pdf};
    return sample;
}

INLINE LightSample no_light(void)
{
    return light_sample_of(vec3(0, 0, 1), splat3(0), 0, 0);
}

/* Whether a unit direction lies in the cap about `axis`. Chords stay precise for small caps. */
INLINE bool within_cap(float3 direction, float3 axis, float height)
{
    return length_squared(direction - axis) <= 2.0f * height;
}

INLINE float cap_pdf(float height)
{
    return fast_divide(1.0f, TWO_PI_F * height);
}

INLINE float3 sample_cap(float3 axis, float height, float2 random)
{
    return frame_to_world(frame_around(axis), warp_cap(random, height));
}

#endif
