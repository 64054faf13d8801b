/* A point's lobes as one BSDF. A sample comes from one lobe and is weighted by the pdf of the
 * whole mixture: Veach's one-sample model, with the balance heuristic. */
#ifndef CLEAVE_KERNEL_CLOSURE_BSDF_H
#define CLEAVE_KERNEL_CLOSURE_BSDF_H

#include "kernel/closure/closures.h"
#include "kernel/closure/dispatch.h"
#include "kernel/closure/shading_normal.h"

typedef struct BsdfValue {
    float3 value;           /* BSDF x cosine. */
    float3 diffuse, glossy; /* Parts of `value`; the rest is transmission. */
    float pdf;
} BsdfValue;

typedef struct BsdfSample {
    float3 direction;
    /* The path's throughput is multiplied by value / pdf. A pdf of 0 means that sampling failed.
     * With RAY_SINGULAR or `transport`, the pdf is a probability and not a pdf. */
    BsdfValue bsdf;
    uint ray_flags;  /* RAY_REFLECT or RAY_TRANSMIT; RAY_DIFFUSE or RAY_GLOSSY; RAY_SINGULAR. */
    float roughness; /* The lobe's alpha. */
    float eta;       /* The index on the new ray's side over that on the viewer's. */
    uint lobe;
    bool transport; /* A subsurface or ray-portal lobe: there is no direction and no flag. */
} BsdfSample;

INLINE BsdfValue no_bsdf_value(void)
{
    const BsdfValue none = {splat3(0), splat3(0), splat3(0), 0.0f};
    return none;
}

/* Applies the corrections for shading normals. A lobe that was `sampled` is spared some of them,
 * as in Cycles: its direction has been checked against the geometric normal. */
INLINE LobeValue lobe_corrected(const KernelScene *scene, const ShadePoint *point, const Lobe *lobe,
                                float3 wi, LobeValue plain, bool sampled)
{
    const float3 normal = LOAD3(lobe->normal);
    LobeValue result = plain;
    result.value *= terminator_factor(scene, point, dot(normal, wi));
    const bool diffuse = (lobe->kind & LOBE_DIFFUSE) != 0;
    if (!(lobe->kind & LOBE_BUMPED) || point_is_on_curve(scene, point) ||
        (sampled && (!diffuse || (lobe->kind & LOBE_FLIPPED)))) {
        return result;
    }
    if (bump_leaks(point, normal, wi)) {
        return lobe_value(splat3(0), sampled ? plain.pdf : 0.0f);
    }
    if (diffuse && corrects_bumps(scene, point)) {
        result.value *= bump_shadowing(point, normal, wi);
    }
    return result;
}

/* The sum's pdf is left for the caller to divide by the total sample weight. */
INLINE void bsdf_add(const KernelScene *scene, BsdfValue *sum, const Lobe *lobe, float3 wi,
                     LobeValue part)
{
    const float3 value = LOAD3(lobe->weight) * part.value;
    sum->value += value;
    sum->pdf += lobe->sample_weight * part.pdf;
    /* Branches would become a choice of address, which keeps both sums out of registers. */
    const bool diffuse = (lobe->kind & LOBE_DIFFUSE) != 0;
    const bool reflects =
        is_principled_hair(scene, lobe->kind) || dot(LOAD3(lobe->normal), wi) >= 0.0f;
    sum->diffuse += value * (diffuse ? 1.0f : 0.0f);
    sum->glossy += value * (reflects && !diffuse ? 1.0f : 0.0f);
}

/* `sampled` is the lobe that gave the direction, or NONE; `own` is what its sampler gave. */
MAYBE_INLINE BsdfValue bsdf_sum(const KernelScene *scene, const ShadePoint *point,
                                const Closures *closures, float3 wi, uint sampled, LobeValue own)
{
    BsdfValue sum = no_bsdf_value();
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = lobe_at(&closures->store, i);
        if (lobe->kind & LOBE_NON_DELTA) {
            const bool given = i == sampled && is_hair(scene, lobe->kind) && own.pdf > 0.0f;
            const LobeValue plain = given ? own : lobe_evaluate(scene, point, lobe, wi);
            bsdf_add(scene, &sum, lobe, wi,
                     lobe_corrected(scene, point, lobe, wi, plain, i == sampled));
        }
    }
    sum.pdf = sum.pdf > 0.0f ? fast_divide(sum.pdf, closures->total_sample_weight) : 0.0f;
    return sum;
}

/* Delta lobes give nothing. The direction is not checked against the geometric normal, which would
 * show the flat faces of a smooth mesh at its terminator. */
INLINE BsdfValue bsdf_evaluate(const KernelScene *scene, const ShadePoint *point,
                               const Closures *closures, float3 wi)
{
    return bsdf_sum(scene, point, closures, wi, NONE, no_lobe_value());
}

/* Whether a sample leaves by the side of the real surface that its flags name. */
INLINE bool sample_side_is_valid(const KernelScene *scene, const ShadePoint *point,
                                 const Lobe *lobe, LobeSample sample)
{
    const bool below = dot(point->geometric_normal, sample.direction) < 0.0f;
    return sample.ray_flags && (below == ((sample.ray_flags & RAY_TRANSMIT) != 0) ||
                                point_is_on_curve(scene, point) || is_hair(scene, lobe->kind));
}

/* `random.z` chooses the lobe, and `random.xy` the direction. */
INLINE BsdfSample bsdf_sample(const KernelScene *scene, const ShadePoint *point,
                              const Closures *closures, float3 random)
{
    BsdfSample result = {point->wo, no_bsdf_value(), 0, 1.0f, 1.0f, 0, false};
    if (!(closures->total_sample_weight > 0.0f)) {
        return result;
    }
    float choice = random.z;
    result.lobe = closures_choose(closures, &choice);
    const Lobe *lobe = lobe_at(&closures->store, result.lobe);
    if (is_transport(scene, lobe->kind)) {
        result.transport = true;
        result.bsdf.value = result.bsdf.diffuse = LOAD3(lobe->weight);
        result.bsdf.pdf = fast_divide(lobe->sample_weight, closures->total_sample_weight);
        return result;
    }
    const LobeSample sample = lobe_sample(scene, point, lobe, vec3(random.x, random.y, choice));
    if (!sample_side_is_valid(scene, point, lobe, sample)) {
        return result;
    }
    result.direction = sample.direction;
    result.ray_flags = sample.ray_flags;
    result.roughness = lobe_alpha(scene, lobe);
    if ((sample.ray_flags & RAY_TRANSMIT) && is_microfacet(scene, lobe->kind) &&
        (lobe->kind & LOBE_REFRACTS)) {
        result.eta = lobe->as.microfacet.eta;
    }
    if (sample.ray_flags & RAY_SINGULAR) {
        LobeValue own = sample.own;
        own.value *= terminator_factor(scene, point, dot(LOAD3(lobe->normal), sample.direction));
        bsdf_add(scene, &result.bsdf, lobe, sample.direction, own);
        result.bsdf.pdf = fast_divide(result.bsdf.pdf, closures->total_sample_weight);
    } else {
        result.bsdf = bsdf_sum(scene, point, closures, sample.direction, result.lobe, sample.own);
    }
    return result;
}

/* Widens every glossy lobe to an alpha of at least `roughness`. */
INLINE void closures_filter_glossy(const KernelScene *scene, Closures *closures, float roughness)
{
    if (roughness_is_delta(vec2(roughness, roughness))) {
        return;
    }
#pragma nounroll
    for (uint i = 0; i < closures->count; i++) {
        Lobe *lobe = lobe_at(&closures->store, i);
        if (has_microfacet_data(scene, lobe->kind)) {
            lobe->as.microfacet.alpha_x = fmax(lobe->as.microfacet.alpha_x, roughness);
            if (enabled_lobe_kind(scene, lobe->kind) & LOBE_ANISOTROPIC) {
                lobe->as.microfacet.alpha_y = fmax(lobe->as.microfacet.alpha_y, roughness);
            }
            lobe->kind |= LOBE_NON_DELTA;
            closures->kinds |= LOBE_NON_DELTA;
            lobe_save(&closures->store, i, true);
        } else if (is_principled_hair(scene, lobe->kind)) {
            lobe->as.hair.along = fmax(lobe->as.hair.along, roughness);
            lobe->as.hair.around = fmax(lobe->as.hair.around, roughness);
            if (lobe_type(lobe->kind) == LOBE_CHIANG_HAIR) {
                lobe->as.hair.primary = fmax(lobe->as.hair.primary, roughness);
            }
        }
    }
}

#endif
