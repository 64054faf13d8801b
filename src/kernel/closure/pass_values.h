/* The albedo, normal and roughness of a point's closures, for passes and the denoiser. */
#ifndef CLEAVE_KERNEL_CLOSURE_PASS_VALUES_H
#define CLEAVE_KERNEL_CLOSURE_PASS_VALUES_H

#include "kernel/closure/build_microfacet.h"
#include "kernel/closure/dispatch.h"

/* Estimates, as in Cycles' colour passes. Subsurface and translucent lobes count as diffuse. */
typedef struct PassAlbedo {
    float3 diffuse, glossy, transmission;
} PassAlbedo;

/* A lobe's weight before it was scaled up for the light that its microfacets lose. */
MAYBE_INLINE float3 lobe_color(const KernelScene *scene, const ShadePoint *point, const Lobe *lobe)
{
    if (!(lobe->kind & LOBE_MULTISCATTER)) {
        return LOAD3(lobe->weight);
    }
    const float cosine = dot(LOAD3(lobe->normal), point->wo);
    return LOAD3(lobe->weight) * single_scatter_albedo(scene, enabled_lobe_kind(scene, lobe->kind),
                                                       &lobe->as.microfacet, cosine)
                                     .seen;
}

INLINE float3 fibre_albedo(const Lobe *lobe, float3 wo)
{
    const Hair *hair = &lobe->as.hair;
    const ChiangPath crossing = chiang_path(hair, wo);
    const float f = crossing.reflectance;
    if (lobe_type(lobe->kind) == LOBE_CHIANG_HAIR) {
        return fast_exp3(sqrt(LOAD3(hair->absorption)) * -hair_color_depth(hair->along)) + f;
    }
    return f + safe_divide3(crossing.transmittance * square(1.0f - f),
                            1.0f - crossing.transmittance * f);
}

INLINE PassAlbedo lobe_albedo(const KernelScene *scene, const ShadePoint *point, const Lobe *lobe)
{
    const uint kind = enabled_lobe_kind(scene, lobe->kind);
    const float3 color = lobe_color(scene, point, lobe);
    PassAlbedo albedo = {splat3(0), splat3(0), splat3(0)};
    if (kind & LOBE_DIFFUSE) {
        albedo.diffuse = color;
    } else if (is_principled_hair(scene, kind)) {
        albedo.glossy = color * fibre_albedo(lobe, point->wo);
    } else if (is_microfacet(scene, kind) && !(kind & LOBE_FLIPPED)) {
        const float cosine = dot(LOAD3(lobe->normal), point->wo);
        const FresnelWeights fresnel = microfacet_albedo(scene, kind, &lobe->as.microfacet, cosine);
        albedo.glossy = color * fresnel.reflected;
        albedo.transmission = color * fresnel.refracted;
    } else if (lobe->kind & (LOBE_FLIPPED | LOBE_REFRACTS)) {
        albedo.transmission = color;
    } else if (kind & LOBE_REFLECTS) {
        albedo.glossy = color;
    }
    return albedo;
}

/* For the Normal pass. */
MAYBE_INLINE float3 closures_normal(const KernelScene *scene, const ShadePoint *point,
                                    const Closures *closures)
{
    float3 sum = point->normal * fabs(average3(closures->transparency));
#pragma nounroll
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = lobe_at(&closures->store, i);
        sum += LOAD3(lobe->normal) * average3(lobe_color(scene, point, lobe));
    }
    return normalize_or(sum, point->normal);
}

/* For the Roughness pass. Diffuse lobes with no roughness of their own do not count. */
INLINE float closures_roughness(const KernelScene *scene, const ShadePoint *point,
                                const Closures *closures)
{
    float sum = 0.0f;
    float total = fabs(average3(closures->transparency));
#pragma nounroll
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = lobe_at(&closures->store, i);
        const float weight = average3(lobe_color(scene, point, lobe));
        if (lobe_type(lobe->kind) == LOBE_OREN_NAYAR) {
            sum += weight * lobe->as.oren_nayar.roughness;
            total += weight;
        } else if (!(lobe->kind & LOBE_DIFFUSE)) {
            sum += lobe->kind & LOBE_NON_DELTA ? weight * fast_sqrt(lobe_alpha(scene, lobe)) : 0.0f;
            total += weight;
        }
    }
    return total > 0.0f ? sum / total : 1.0f;
}

#endif
