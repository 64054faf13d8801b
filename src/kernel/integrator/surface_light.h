/* The second part of the surface stage: a shadow ray towards a light. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SURFACE_LIGHT_H
#define CLEAVE_KERNEL_INTEGRATOR_SURFACE_LIGHT_H

#include "kernel/integrator/direct_light.h"
#include "kernel/integrator/surface_shade.h"

enum { GLOSSY_CANDIDATES = 6 };

/* A light sample, and what it would bring. */
typedef struct LightCandidate {
    DirectLight lit;
    BsdfValue bsdf;
    float share;
} LightCandidate;

/* The light tree knows nothing of glossy lobes, which see few of many lights. So for those several
 * lights are sampled, and one is kept by what it would bring (Talbot et al. 2005, "Importance
 * Resampling for Global Illumination"). */
INLINE uint candidate_count(const KernelScene *scene, const Closures *closures)
{
    if (!HAS(scene, FEATURE_MANY_LIGHTS)) {
        return 1;
    }
    float narrow = 0;
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = &closures->lobes[i];
        narrow += (lobe->kind & LOBE_NON_DELTA) && lobe_alpha(scene, lobe) < 0.4f
                      ? lobe->sample_weight
                      : 0.0f;
    }
    return narrow > 0.2f * closures_sample_weight(closures) ? GLOSSY_CANDIDATES : 1;
}

/* The density that MIS credits a scattered ray with, beside the density of one light sample. */
INLINE float bsdf_mis_pdf(const KernelScene *scene, const Surface *surface, float bsdf_pdf)
{
    return bsdf_pdf * fast_divide(1.0f - surface->transparent_probability,
                                  candidate_count(scene, &surface->closures));
}

/* The part of a BSDF that sees a light whose visibility is `seen_by`. */
INLINE BsdfValue visible_part(BsdfValue bsdf, uint seen_by)
{
    const uint all = RAY_DIFFUSE | RAY_GLOSSY | RAY_TRANSMIT;
    if ((seen_by & all) != all) {
        const float3 transmitted = bsdf.value - bsdf.diffuse - bsdf.glossy;
        bsdf.diffuse *= seen_by & RAY_DIFFUSE ? 1.0f : 0.0f;
        bsdf.glossy *= seen_by & RAY_GLOSSY ? 1.0f : 0.0f;
        bsdf.value =
            bsdf.diffuse + bsdf.glossy + transmitted * (seen_by & RAY_TRANSMIT ? 1.0f : 0.0f);
    }
    return bsdf;
}

/* Additive ambient light, on diffuse lobes, wherever nothing is near. */
INLINE bool surface_ambient(const KernelScene *scene, const Path *path, const Surface *surface,
                            float2 random, Path *shadow)
{
    const ShadePoint *point = &surface->point;
    float3 albedo = splat3(0);
    for (uint i = 0; i < surface->closures.count; i++) {
        const Lobe *lobe = &surface->closures.lobes[i];
        albedo += LOAD3(lobe->weight) * (lobe->kind & LOBE_DIFFUSE ? 1.0f : 0.0f);
    }
    CONSTANT const IntegratorParams *integrator = &scene->params->integrator;
    *shadow =
        shadow_from(scene, path, point,
                    frame_to_world(frame_around(point->normal), warp_cosine_hemisphere(random)),
                    integrator->ao_distance,
                    path->throughput * albedo * (2.0f * integrator->ao_additive_factor));
    pass_state_set_weights(scene, shadow, albedo, splat3(0), albedo);
    return !is_zero3(albedo) && !is_catcher_only_path(scene, path->ray.flags); /* As in Cycles. */
}

INLINE LightCandidate light_candidate(const KernelScene *scene, const Path *path,
                                      const Surface *surface, float3 random)
{
    LightCandidate made = {sample_direct_light(scene, path, &surface->point,
                                               closures_transmit(&surface->closures), random),
                           no_bsdf_value(), 0};
    if (made.lit.sample.pdf > 0.0f) {
        const BsdfValue bsdf =
            bsdf_evaluate(scene, &surface->point, &surface->closures, made.lit.sample.direction);
        made.share = light_mis_over_pdf(scene, made.lit, bsdf_mis_pdf(scene, surface, bsdf.pdf));
        made.bsdf = visible_part(bsdf, scene->lights[made.lit.light].flags);
    }
    return made;
}

/* The share of the one that is kept stands for them all; it is 0 if none brings anything. */
INLINE LightCandidate resample_lights(const KernelScene *scene, const Path *path,
                                      const Surface *surface, float3 random, float keep)
{
    const uint count = candidate_count(scene, &surface->closures);
    LightCandidate kept = {{no_light(), NONE}, no_bsdf_value(), 0};
    float total = 0;
#pragma nounroll
    for (uint i = 0; i < count; i++) {
        const float choice = fmin(fast_divide((float)i + random.z, count), BELOW_ONE);
        const LightCandidate made =
            light_candidate(scene, path, surface, vec3(random.x, random.y, choice));
        const float worth = sum3(fabs(made.bsdf.value * made.lit.sample.radiance)) * made.share;
        if (!HAS(scene, FEATURE_MANY_LIGHTS)) {
            return made;
        }
        if (worth > 0.0f && choose_second(total, worth, &keep)) {
            kept = made;
            kept.share /= worth;
        }
        total += worth;
    }
    kept.share *= fast_divide(total, count);
    return kept;
}

/* Samples a light; true if that gave a shadow ray. */
INLINE bool surface_direct_light(const KernelScene *scene, const Path *path, const Surface *surface,
                                 Path *shadow)
{
    if (!closures_can_evaluate(&surface->closures) || is_idle_catcher_path(scene, path)) {
        return false;
    }
    const float4 random = path_random(scene, path, SET_LIGHT);
    float keep = random.w;
    /* A path has one shadow ray, so ambient light and the lights take turns. */
    const bool shared =
        HAS(scene, FEATURE_FAST_GI) && scene->params->integrator.ao_additive_factor != 0.0f;
    if (shared && choose_second(1, 1, &keep)) {
        return surface_ambient(scene, path, surface, random.xy, shadow);
    }
    const LightCandidate kept = resample_lights(scene, path, surface, random.xyz, keep);
    const float3 weight =
        path->throughput * kept.bsdf.value * (shared ? 2.0f * kept.share : kept.share);
    if (is_zero3(weight * kept.lit.sample.radiance)) {
        return false;
    }
    *shadow = shadow_to_light(scene, path, &surface->point, kept.lit, weight);
    pass_state_set_weights(scene, shadow, kept.bsdf.diffuse, kept.bsdf.glossy, kept.bsdf.value);
    return true;
}

#endif
