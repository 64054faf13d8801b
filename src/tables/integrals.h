/* The albedos of GGX facets, integrated with the kernel's own sampling and Fresnel terms. */
#ifndef CLEAVE_TABLES_INTEGRALS_H
#define CLEAVE_TABLES_INTEGRALS_H

#include "kernel/closure/distributions.h"
#include "kernel/closure/fresnel.h"
#include "kernel/math/hash.h"

#include <stddef.h>

/* In place of a cosine: average over the hemisphere. */
#define EVERY_COSINE (-1.0f)

/* One visible facet, and the view that met it. */
typedef struct Encounter {
    float3 view, facet;
    float alpha;
} Encounter;

typedef float (*Response)(Encounter encounter, float eta);

/* The part of a ray that the other facets do not block on its way out. */
static inline float unshadowed(Encounter e, float3 direction)
{
    const float cosine = fabs(direction.z);
    const float view = ggx_extent(square(e.alpha) * dot(e.view.xy, e.view.xy), e.view.z);
    const float light = ggx_extent(square(e.alpha) * dot(direction.xy, direction.xy), cosine);
    return cosine * (view + e.view.z) / (view * cosine + light * e.view.z);
}

static inline float white_reflection(Encounter e, __attribute__((unused)) float eta)
{
    const float3 direction = mirror(e.view, e.facet);
    return direction.z > 0.0f ? unshadowed(e, direction) : 0.0f;
}

/* As in Cycles' table, a ray refracted back above the horizon is not counted as lost. */
static inline float clear_glass(Encounter e, float eta)
{
    if (eta == 1.0f) {
        return 1.0f;
    }
    const float reflectance = fresnel_dielectric(dot(e.view, e.facet), eta);
    const float3 direction = refract(e.view, e.facet, eta);
    const float passed = reflectance < 1.0f ? unshadowed(e, direction) : 0.0f;
    return mix(passed, white_reflection(e, eta), reflectance);
}

/* As in Cycles, these two count every ray that leaves upwards, shadowed or not. */
static inline float mean_dielectric_rise(Encounter e, float eta)
{
    const float reflectance = fresnel_dielectric(dot(e.view, e.facet), eta);
    return mirror(e.view, e.facet).z > 0.0f ? dielectric_rise(reflectance, eta) : 0.0f;
}

static inline float mean_schlick_rise(Encounter e, __attribute__((unused)) float eta)
{
    const float rise = fresnel_f82(dot(e.view, e.facet), splat3(0), splat3(0)).x;
    return mirror(e.view, e.facet).z > 0.0f ? rise : 0.0f;
}

/* A lattice, with a third axis for the cosine. */
static inline Encounter encounter_at(uint index, uint count, float roughness, float cosine)
{
    const float2 random =
        vec2(((float)index + 0.5f) / (float)count, unit_float(index * 0x9e3779b9U + 0x40000U));
    const float third = sqrt(unit_float(index * 0x6a09e667U + 0x80000000U));
    const float z = fmax(cosine == EVERY_COSINE ? third : cosine, 1e-4f);
    const float alpha = square(fmax(roughness, 1e-4f));
    const float3 view = vec3(complement(z), 0, z);
    const Encounter e = {view, ggx_sample_visible(vec2(alpha, alpha), view, 1.0f, random), alpha};
    return e;
}

/* Writes the mean response for each of `count` indices, at most 32, to results[i x stride]. */
static inline void integrate(Response response, float roughness, float cosine, const float *etas,
                             size_t count, float *results, size_t stride)
{
    const uint samples = cosine == EVERY_COSINE ? 17711 : count == 1 ? 6765 : 2584;
    float sums[32] = {0};
    for (uint i = 0; i < samples; i++) {
        const Encounter encounter = encounter_at(i, samples, roughness, cosine);
        for (size_t k = 0; k < count; k++) {
            sums[k] += response(encounter, etas[k]);
        }
    }
    for (size_t k = 0; k < count; k++) {
        results[k * stride] = saturate(sums[k] / (float)samples);
    }
}

#endif
