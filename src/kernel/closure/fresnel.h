/* Fresnel terms of dielectrics and conductors. `eta` is the far side's index of refraction over
 * the near side's. */
#ifndef CLEAVE_KERNEL_CLOSURE_FRESNEL_H
#define CLEAVE_KERNEL_CLOSURE_FRESNEL_H

#include "kernel/closure/lobe.h"
#include "kernel/math/complex.h"

INLINE float f0_from_ior(float eta)
{
    return square(fast_divide(eta - 1.0f, eta + 1.0f));
}

INLINE float ior_from_f0(float f0)
{
    const float amplitude = fast_sqrt(clamp(f0, 0.0f, 0.99f));
    return fast_divide(1.0f + amplitude, 1.0f - amplitude);
}

/* Eta times the refracted ray's cosine; 0 under total internal reflection. */
INLINE float eta_cos_refracted(float cosine, float eta)
{
    return safe_sqrt(eta * eta - 1.0f + cosine * cosine);
}

INLINE float fresnel_dielectric(float cosine, float eta)
{
    const float c = fabs(cosine);
    const float g = eta_cos_refracted(c, eta);
    const float s = fast_divide(c - g, c + g);
    const float p = fast_divide(eta * eta * c - g, eta * eta * c + g);
    return g > 0.0f ? 0.5f * (s * s + p * p) : 1.0f;
}

/* `view` and `normal` are on the same side. */
INLINE float3 refract(float3 wo, float3 normal, float eta)
{
    const float cosine = dot(wo, normal);
    return (normal * (cosine - eta_cos_refracted(cosine, eta)) - wo) * fast_divide(1.0f, eta);
}

/* How far a dielectric's reflectance has risen from its value at normal incidence towards 1. Tinted
 * dielectrics rise alike from a colour. */
INLINE float fresnel_dielectric_blend(float reflectance, float eta)
{
    const float f0 = f0_from_ior(eta);
    return saturate(fast_divide(reflectance - f0, 1.0f - f0));
}

INLINE float3 mix_to_white(float3 color, float amount)
{
    return color + (1.0f - color) * amount;
}

/* The cosine-weighted mean: the fit in Kulla and Conty 2017, "Revisiting Physically Based Shading
 * at Imageworks". */
INLINE float fresnel_dielectric_average(float eta)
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
    return clamp(mix_to_white(f0, m5) - dip * (cosine * m5 * m), 0.0f, 1.0f);
}

INLINE float3 schlick_at_82(float3 f0)
{
    return mix_to_white(f0, 7776.0f / 16807.0f);
}

/* The dip that takes `loss` off the reflectance at 82 degrees. */
INLINE float3 f82_dip(float3 loss)
{
    return loss * (823543.0f / 46656.0f);
}

INLINE float3 fresnel_f82_average(float3 f0, float3 dip)
{
    return mix_to_white(f0, 1.0f / 21.0f) - dip * (1.0f / 126.0f);
}

/* The reflected wave, polarised across the plane of incidence and in it. */
typedef struct FresnelAmplitudes {
    float2 s, p;
} FresnelAmplitudes;

INLINE FresnelAmplitudes fresnel_amplitudes(float cosine, float2 eta)
{
    const float2 squared = complex_product(eta, eta);
    const float real = squared.x - 1.0f + cosine * cosine;
    const float size = fast_sqrt(real * real + squared.y * squared.y);
    const float2 root = vec2(safe_sqrt(0.5f * (size + real)), safe_sqrt(0.5f * (size - real)));
    const FresnelAmplitudes amplitudes = {complex_contrast(vec2(cosine, 0), root),
                                          complex_contrast(squared * cosine, root)};
    return amplitudes;
}

INLINE float fresnel_complex(float cosine, float2 eta)
{
    const FresnelAmplitudes wave = fresnel_amplitudes(cosine, eta);
    return 0.5f * (dot(wave.s, wave.s) + dot(wave.p, wave.p));
}

NOINLINE float3 fresnel_conductor(float cosine, float3 n, float3 k)
{
    return vec3(fresnel_complex(cosine, vec2(n.x, k.x)), fresnel_complex(cosine, vec2(n.y, k.y)),
                fresnel_complex(cosine, vec2(n.z, k.z)));
}

#endif
