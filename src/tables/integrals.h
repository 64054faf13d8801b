/* The albedos of GGX microfacets, integrated with the kernel's own sampling and Fresnel terms. */
#ifndef CLEAVE_TABLES_INTEGRALS_H
#define CLEAVE_TABLES_INTEGRALS_H

#include "kernel/closure/fresnel.h"
#include "kernel/closure/ndf.h"
#include "kernel/math/hash.h"

#include <stddef.h>

/* In place of a cosine: average over the hemisphere. */
#define EVERY_COSINE (-1.0f)

/* One visible microfacet, and the view that met it. */
typedef struct MicrofacetSample {
    float3 wo, wm;
    float alpha;
} MicrofacetSample;

typedef float (*Response)(MicrofacetSample sample, float eta);

/* The part of a ray that the other microfacets do not block on its way out. */
static inline float unshadowed(MicrofacetSample s, float3 wi)
{
    const float cosine = fabs(wi.z);
    const float smith_o = ggx_smith_term(square(s.alpha) * dot(s.wo.xy, s.wo.xy), s.wo.z);
    const float smith_i = ggx_smith_term(square(s.alpha) * dot(wi.xy, wi.xy), cosine);
    return cosine * (smith_o + s.wo.z) / (smith_o * cosine + smith_i * s.wo.z);
}

static inline float white_reflection(MicrofacetSample s, __attribute__((unused)) float eta)
{
    const float3 wi = reflect(s.wo, s.wm);
    return wi.z > 0.0f ? unshadowed(s, wi) : 0.0f;
}

/* As in Cycles' table, a ray refracted back above the horizon is not counted as lost. */
static inline float clear_glass(MicrofacetSample s, float eta)
{
    if (eta == 1.0f) {
        return 1.0f;
    }
    const float reflectance = fresnel_dielectric(dot(s.wo, s.wm), eta);
    const float3 wi = refract(s.wo, s.wm, eta);
    const float passed = reflectance < 1.0f ? unshadowed(s, wi) : 0.0f;
    return mix(passed, white_reflection(s, eta), reflectance);
}

/* As in Cycles, these two count every ray that leaves upwards, shadowed or not. */
static inline float mean_dielectric_rise(MicrofacetSample s, float eta)
{
    const float reflectance = fresnel_dielectric(dot(s.wo, s.wm), eta);
    return reflect(s.wo, s.wm).z > 0.0f ? fresnel_dielectric_blend(reflectance, eta) : 0.0f;
}

static inline float mean_schlick_rise(MicrofacetSample s, __attribute__((unused)) float eta)
{
    const float rise = fresnel_f82(dot(s.wo, s.wm), splat3(0), splat3(0)).x;
    return reflect(s.wo, s.wm).z > 0.0f ? rise : 0.0f;
}

/* A lattice, with a third axis for the cosine. */
static inline MicrofacetSample microfacet_sample_at(uint index, uint count, float roughness,
                                                    float cosine)
{
    const float2 random = vec2(((float)index + 0.5f) / (float)count,
                               bits_to_unit_float(index * 0x9e3779b9U + 0x40000U));
    const float third = sqrt(bits_to_unit_float(index * 0x6a09e667U + 0x80000000U));
    const float z = fmax(cosine == EVERY_COSINE ? third : cosine, 1e-4f);
    const float alpha = square(fmax(roughness, 1e-4f));
    const float3 wo = vec3(sin_from_cos(z), 0, z);
    const MicrofacetSample s = {wo, ggx_sample_vndf(vec2(alpha, alpha), wo, 1.0f, random), alpha};
    return s;
}

/* Writes the mean response for each of `count` indices, at most 32, to results[i x stride]. */
static inline void integrate(Response response, float roughness, float cosine, const float *etas,
                             size_t count, float *results, size_t stride)
{
    const uint samples = cosine == EVERY_COSINE ? 17711 : count == 1 ? 6765 : 2584;
    float sums[32] = {0};
    for (uint i = 0; i < samples; i++) {
        const MicrofacetSample sample = microfacet_sample_at(i, samples, roughness, cosine);
        for (size_t k = 0; k < count; k++) {
            sums[k] += response(sample, etas[k]);
        }
    }
    for (size_t k = 0; k < count; k++) {
        results[k * stride] = saturate(sums[k] / (float)samples);
    }
}

#endif
