/* Maps from the unit square to shapes, which keep the points' stratification. */
#ifndef CLEAVE_KERNEL_MATH_WARP_H
#define CLEAVE_KERNEL_MATH_WARP_H

#include "kernel/math/vector.h"

/* Chooses between two masses and stretches the number back over [0, 1). True for the second.
 * It multiplies by 0 and 1 instead of branching, since no CPU can predict the choice. */
INLINE bool choose_second(float first, float second, float *random)
{
    const float target = *random * (first + second);
    const bool chosen = (target >= first) & (second > 0.0f);
    const float way = (float)chosen;
    *random =
        fmin(fast_divide(target - first * way, first * (1.0f - way) + second * way), BELOW_ONE);
    return chosen;
}

/* Shirley and Chiu 1997, "A Low Distortion Map Between Disk and Square". */
INLINE float2 warp_disk(float2 random)
{
    const float2 p = random * 2.0f - 1.0f;
    const bool wide = fabs(p.x) > fabs(p.y);
    const float radius = wide ? p.x : p.y;
    const float slope = radius != 0.0f ? fast_divide(wide ? p.y : p.x, radius) : 0.0f;
    const float along = fast_cos(slope * (PI_F / 4.0f)) * radius;
    const float across = fast_sin(slope * (PI_F / 4.0f)) * radius;
    return vec2(wide ? along : across, wide ? across : along);
}

/* About +Z, with a pdf of z / pi. */
INLINE float3 warp_cosine_hemisphere(float2 random)
{
    const float2 p = warp_disk(random);
    return vec3(p.x, p.y, safe_sqrt(1.0f - dot(p, p)));
}

/* Uniform over the cap about +Z whose height is 1 - cos(half angle); 2 is the whole sphere.
 * The pdf is 1 / (2 pi height). Heights keep their precision where cosines would round to 1. */
INLINE float3 warp_cap(float2 random, float height)
{
    const float2 p = warp_disk(random);
    const float drop = dot(p, p) * height;
    const float stretch = safe_sqrt(height * (2.0f - drop));
    return vec3(p.x * stretch, p.y * stretch, 1.0f - drop);
}

/* The weights of a triangle's second and third corners.
 * Heitz 2019, "A Low-Distortion Map Between Triangle and Square". */
INLINE float2 warp_triangle(float2 random)
{
    const float shift = 0.5f * fmin(random.x, random.y);
    return random - shift;
}

#endif
