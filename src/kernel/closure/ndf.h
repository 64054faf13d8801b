/* Normal distribution functions (NDFs) about +Z and the sampling of their visible normals (VNDF),
 * with Smith's masking.
 * Heitz 2014, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs".
 *
 * A direction's `spread` is the squared length of its x and y, each times that axis's alpha. A
 * normal's `slope` is the same with each divided by alpha. */
#ifndef CLEAVE_KERNEL_CLOSURE_NDF_H
#define CLEAVE_KERNEL_CLOSURE_NDF_H

#include "kernel/closure/lobe.h"
#include "kernel/math/warp.h"

#define INV_SQRT_PI_F 0.564189583547756f

/* Microfacets this smooth are a mirror. */
INLINE bool roughness_is_delta(float2 alpha)
{
    return alpha.x * alpha.y <= 2e-10f;
}

INLINE float ggx_ndf(float2 alpha, float slope, float cosine)
{
    return fast_divide(INV_PI_F, alpha.x * alpha.y * square(slope + cosine * cosine));
}

INLINE float beckmann_ndf(float2 alpha, float slope, float cosine)
{
    const float squared = fmax(cosine * cosine, 1e-8f);
    return fast_divide(INV_PI_F * fast_exp(-fast_divide(slope, squared)),
                       alpha.x * alpha.y * squared * squared);
}

/* These two give cosine x (1 + 2 Lambda), which stays finite at the horizon. The microfacets that
 * face a direction show it an area of half the sum of this and the cosine. */
INLINE float ggx_smith_term(float spread, float cosine)
{
    return fast_sqrt(spread + cosine * cosine);
}

/* The rational fit of Walter et al. 2007, "Microfacet Models for Refraction through Rough
 * Surfaces". */
INLINE float beckmann_smith_term(float spread, float cosine)
{
    if (spread <= 0.39f * cosine * cosine) {
        return cosine;
    }
    const float width = fast_sqrt(spread);
    const float a = fast_divide(cosine, width);
    return cosine +
           2.0f * width * fast_divide(1.0f + a * (0.396f * a - 1.259f), 3.535f + 2.181f * a);
}

/* The part of the visible normals' cap to keep, so as to skip most of those that would reflect
 * below the surface. Eto and Tokuyoshi 2023, "Bounded VNDF Sampling for Smith-GGX Reflections". */
INLINE float ggx_reflection_bound(float2 alpha, float cosine)
{
    const float a2 = square(fmin(alpha.x, alpha.y));
    const float s2 = square(1.0f + sin_from_cos(cosine));
    return fast_divide((1.0f - a2) * s2, s2 + a2 * cosine * cosine);
}

/* A bound of 1 keeps every visible normal.
 * Dupuy and Benyoub 2023, "Sampling Visible GGX Normals with Spherical Caps". */
INLINE float3 ggx_sample_vndf(float2 alpha, float3 wo, float bound, float2 random)
{
    const float3 stretch = vec3(alpha.x, alpha.y, 1);
    const float3 stretched = normalize3(wo * stretch);
    const float3 normal = warp_cap(random, 1.0f + bound * stretched.z) + stretched;
    return normalize_or(normal * stretch, vec3(0, 0, 1));
}

/* Winitzki 2008, "A handy approximation for the error function and its inverse", then a step of
 * Newton's method. */
INLINE float inverse_erf(float y)
{
    const float inside = clamp(y, -0.999999f, 0.999999f);
    const float l = fast_log(1.0f - inside * inside);
    const float middle = 2.0f / (PI_F * 0.147f) + 0.5f * l;
    const float x = copysign(safe_sqrt(fast_sqrt(middle * middle - l / 0.147f) - middle), y);
    return x - (erf(x) - inside) * fast_exp(x * x) * (0.5f / INV_SQRT_PI_F);
}

/* The slope along the view of a visible microfacet of unit roughness. In terms of y = erf(slope)
 * its distribution is cosine (1 + y) + sine exp(-slope^2) / sqrt(pi). With 1 - y^2 for the
 * exponential that is a quadratic, whose root starts Newton's method. */
INLINE float beckmann_visible_slope(float cosine, float sine, float random)
{
    const float last = fast_divide(cosine, fmax(sine, 1e-6f));
    const float bump = sine * INV_SQRT_PI_F;
    const float top = erf(last);
    const float goal = random * (cosine * (1.0f + top) + bump * fast_exp(-last * last));
    const float rough_goal = random * (1.0f + top) * (cosine + bump * (1.0f - top));
    const float b = cosine + 2.0f * bump;
    float y =
        fast_divide(2.0f * rough_goal, b + safe_sqrt(b * b - 4.0f * bump * rough_goal)) - 1.0f;
    float slope = inverse_erf(y);
    for (int step = 0; step < 3; step++) {
        const float excess = cosine * (1.0f + y) + bump * fast_exp(-slope * slope) - goal;
        const float next = y - fast_divide(excess, fmax(cosine - sine * slope, 1e-6f));
        y = clamp(next, 0.5f * (y - 1.0f), 0.5f * (y + top));
        slope = inverse_erf(y);
    }
    return slope;
}

/* Heitz and d'Eon 2014, "Importance Sampling Microfacet-Based BSDFs using the Distribution of
 * Visible Normals". */
NOINLINE float3 beckmann_sample_vndf(float2 alpha, float3 wo, float2 random)
{
    const float3 stretched = normalize3(wo * vec3(alpha.x, alpha.y, 1));
    const float sine = fast_sqrt(dot(stretched.xy, stretched.xy));
    const float2 heading = sine > 1e-12f ? stretched.xy * fast_divide(1.0f, sine) : vec2(1, 0);
    const float along = beckmann_visible_slope(stretched.z, sine, random.x);
    const float across = inverse_erf(2.0f * random.y - 1.0f);
    const float2 slopes = (heading * along + vec2(-heading.y, heading.x) * across) * alpha;
    return normalize3(vec3(-slopes.x, -slopes.y, 1));
}

#endif
