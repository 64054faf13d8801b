/* What passes and the denoiser want to know of a point's lobes. */
#ifndef CLEAVE_KERNEL_CLOSURE_SUMMARY_H
#define CLEAVE_KERNEL_CLOSURE_SUMMARY_H

#include "kernel/closure/build_microfacet.h"
#include "kernel/closure/dispatch.h"

/* Estimates, as in Cycles' colour passes. Subsurface and translucent lobes count as diffuse. */
typedef struct Albedo {
    float3 diffuse, glossy, transmission;
} Albedo;

/* A lobe's weight before it was scaled up for the light that its facets lose. */
REPEATED float3 lobe_color(const KernelScene *scene, const ShadePoint *point, const Lobe *lobe)
{
    if (!(lobe->kind & LOBE_COMPENSATED)) {
        return LOAD3(lobe->weight);
    }
    const float cosine = dot(LOAD3(lobe->normal), point->view);
    return LOAD3(lobe->weight) *
           single_albedo(scene, facet_kind(scene, lobe->kind), &lobe->as.facets, cosine).seen;
}

INLINE float3 fibre_albedo(const Lobe *lobe, float3 view)
{
    const Hair *hair = &lobe->as.hair;
    const Crossing crossing = chiang_crossing(hair, view);
    const float f = crossing.reflectance;
    if (lobe_type(lobe->kind) == LOBE_CHIANG_HAIR) {
        return fast_exp3(sqrt(LOAD3(hair->absorption)) * -hair_color_depth(hair->along)) + f;
    }
    return f + safe_divide3(crossing.transmittance * square(1.0f - f),
                            1.0f - crossing.transmittance * f);
}

INLINE Albedo lobe_albedo(const KernelScene *scene, const ShadePoint *point, const Lobe *lobe)
{
    const uint kind = facet_kind(scene, lobe->kind);
    const float3 color = lobe_color(scene, point, lobe);
    Albedo albedo = {splat3(0), splat3(0), splat3(0)};
    if (kind & LOBE_DIFFUSE) {
        albedo.diffuse = color;
    } else if (is_principled_hair(scene, kind)) {
        albedo.glossy = color * fibre_albedo(lobe, point->view);
    } else if (is_microfacet(scene, kind) && !(kind & LOBE_FLIPPED)) {
        const float cosine = dot(LOAD3(lobe->normal), point->view);
        const Split split = facet_albedo(scene, kind, &lobe->as.facets, cosine);
        albedo.glossy = color * split.reflected;
        albedo.transmission = color * split.refracted;
    } else if (lobe->kind & (LOBE_FLIPPED | LOBE_REFRACTS)) {
        albedo.transmission = color;
    } else if (kind & LOBE_REFLECTS) {
        albedo.glossy = color;
    }
    return albedo;
}

INLINE Albedo closures_albedo(const KernelScene *scene, const ShadePoint *point,
                              const Closures *closures)
{
    Albedo sum = {splat3(0), splat3(0), splat3(0)};
    for (uint i = 0; i < closures->count; i++) {
        const Albedo part = lobe_albedo(scene, point, &closures->lobes[i]);
        sum.diffuse += part.diffuse;
        sum.glossy += part.glossy;
        sum.transmission += part.transmission;
    }
    return sum;
}

/* For the Normal pass. */
REPEATED float3 closures_normal(const KernelScene *scene, const ShadePoint *point,
                                const Closures *closures)
{
    float3 sum = point->normal * fabs(average3(closures->transparency));
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = &closures->lobes[i];
        sum += LOAD3(lobe->normal) * average3(lobe_color(scene, point, lobe));
    }
    return unit_or(sum, point->normal);
}

/* For the Roughness pass. Diffuse lobes with no roughness of their own do not count. */
INLINE float closures_roughness(const KernelScene *scene, const ShadePoint *point,
                                const Closures *closures)
{
    float sum = 0.0f;
    float total = fabs(average3(closures->transparency));
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = &closures->lobes[i];
        const float weight = average3(lobe_color(scene, point, lobe));
        if (lobe_type(lobe->kind) == LOBE_OREN_NAYAR) {
            sum += weight * lobe->as.oren_nayar.roughness;
            total += weight;
        } else if (!(lobe->kind & LOBE_DIFFUSE)) {
            sum += lobe->kind & LOBE_BROAD ? weight * fast_sqrt(lobe_alpha(scene, lobe)) : 0.0f;
            total += weight;
        }
    }
    return total > 0.0f ? sum / total : 1.0f;
}

#endif
