/* How much light a smooth boundary reflects. `eta` is the far side's index over the near side's. */
#ifndef CLEAVE_KERNEL_CLOSURE_FRESNEL_H
#define CLEAVE_KERNEL_CLOSURE_FRESNEL_H

#include "kernel/closure/lobe.h"

INLINE float reflectance_head_on(float eta)
{
    return square(fast_divide(eta - 1.0f, eta + 1.0f));
}

INLINE float index_of_reflectance(float f0)
{
    const float amplitude = fast_sqrt(clamp(f0, 0.0f, 0.99f));
    return fast_divide(1.0f + amplitude, 1.0f - amplitude);
}

/* Eta times the refracted ray's cosine; 0 under total internal reflection. */
INLINE float refracted_term(float cosine, float eta)
{
    return safe_sqrt(eta * eta - 1.0f + cosine * cosine);
}

INLINE float fresnel_dielectric(float cosine, float eta)
{
    const float c = fabs(cosine);
    const float g = refracted_term(c, eta);
    const float s = fast_divide(c - g, c + g);
    const float p = fast_divide(eta * eta * c - g, eta * eta * c + g);
    return g > 0.0f ? 0.5f * (s * s + p * p) : 1.0f;
}

/* `view` and `normal` are on the same side. */
INLINE float3 refract(float3 view, float3 normal, float eta)
{
    const float cosine = dot(view, normal);
    return (normal * (cosine - refracted_term(cosine, eta)) - view) * fast_divide(1.0f, eta);
}

/* How far a dielectric's reflectance has risen from its value head on towards 1. Tinted
 * dielectrics rise alike from a colour. */
INLINE float dielectric_rise(float reflectance, float eta)
{
    const float f0 = reflectance_head_on(eta);
    return saturate(fast_divide(reflectance - f0, 1.0f - f0));
}

INLINE float3 towards_white(float3 color, float amount)
{
    return color + (1.0f - color) * amount;
}

/* The cosine-weighted mean: the fit in Kulla and Conty 2017, "Revisiting Physically Based Shading
 * at Imageworks". */
INLINE float dielectric_mean(float eta)
{
    return eta < 1.0f ? 0.997118f + eta * (0.1014f - eta * (0.965241f + eta * 0.130607f))
                      : fast_divide(eta - 1.0f, 4.08567f + 1.00071f * eta);
}

/* Hoffman 2019, "Fresnel Equations Considered Harmful": Schlick's term, less a dip that is deepest
 * at 82 degrees. */
#define F82_COSINE (1.0f / 7.0f)

INLINE float3 fresnel_f82(float cosine, float3 f0, float3 dip)
{
    const float m = saturate(1.0f - cosine);
    const float m5 = square(m * m) * m;
    return clamp(towards_white(f0, m5) - dip * (cosine * m5 * m), 0.0f, 1.0f);
}

INLINE float3 schlick_at_82(float3 f0)
{
    return towards_white(f0, 7776.0f / 16807.0f);
}

/* The dip that takes `loss` off the reflectance at 82 degrees. */
INLINE float3 f82_dip(float3 loss)
{
    return loss * (823543.0f / 46656.0f);
}

INLINE float3 f82_mean(float3 f0, float3 dip)
{
    return towards_white(f0, 1.0f / 21.0f) - dip * (1.0f / 126.0f);
}

/* Complex numbers are pairs of real and imaginary parts. */
INLINE float2 complex_product(float2 a, float2 b)
{
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* (a - b) / (a + b) */
INLINE float2 complex_contrast(float2 a, float2 b)
{
    const float2 sum = a + b;
    return complex_product(a - b, vec2(sum.x, -sum.y)) *
           fast_divide(1.0f, fmax(dot(sum, sum), 1e-30f));
}

/* The reflected wave, polarised across the plane of incidence and in it. */
typedef struct Amplitudes {
    float2 s, p;
} Amplitudes;

INLINE Amplitudes fresnel_amplitudes(float cosine, float2 eta)
{
    const float2 squared = complex_product(eta, eta);
    const float real = squared.x - 1.0f + cosine * cosine;
    const float size = fast_sqrt(real * real + squared.y * squared.y);
    const float2 root = vec2(safe_sqrt(0.5f * (size + real)), safe_sqrt(0.5f * (size - real)));
    const Amplitudes amplitudes = {complex_contrast(vec2(cosine, 0), root),
                                   complex_contrast(squared * cosine, root)};
    return amplitudes;
}

INLINE float fresnel_complex(float cosine, float2 eta)
{
    const Amplitudes wave = fresnel_amplitudes(cosine, eta);
    return 0.5f * (dot(wave.s, wave.s) + dot(wave.p, wave.p));
}

OUTLINE float3 fresnel_conductor(float cosine, float3 n, float3 k)
{
    return vec3(fresnel_complex(cosine, vec2(n.x, k.x)), fresnel_complex(cosine, vec2(n.y, k.y)),
                fresnel_complex(cosine, vec2(n.z, k.z)));
}

#endif
