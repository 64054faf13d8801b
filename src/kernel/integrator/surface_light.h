/* The second part of the surface stage: a shadow ray towards a light. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SURFACE_LIGHT_H
#define CLEAVE_KERNEL_INTEGRATOR_SURFACE_LIGHT_H

#include "kernel/integrator/direct_light.h"
#include "kernel/integrator/light_candidates.h"

/* A light sample, and what it would bring. */
typedef struct LightCandidate {
    DirectLight lit;
    BsdfValue bsdf;
    float share;
} LightCandidate;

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
        const Lobe *lobe = lobe_at(&surface->closures.store, i);
        albedo += LOAD3(lobe->weight) * (lobe->kind & LOBE_DIFFUSE ? 1.0f : 0.0f);
    }
    /* Cycles counts the surface's opacity once more here. */
    albedo *= fmin(fmax(1.0f - surface->closures.transparency, splat3(0)), splat3(1));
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
                                      const Surface *surface, LightReceiver receiver, uint count,
                                      float3 random)
{
    LightCandidate made = {sample_light_for(scene, path, &surface->point, receiver, random),
                           no_bsdf_value(), 0};
    if (made.lit.sample.pdf > 0.0f &&
        !caster_ignores_light(scene, &surface->point, made.lit.light, made.lit.sample.direction)) {
        const BsdfValue bsdf =
            bsdf_evaluate(scene, &surface->point, &surface->closures, made.lit.sample.direction);
        made.share = light_mis_over_pdf(scene, made.lit, bsdf_mis_pdf(surface, count, bsdf.pdf));
        made.bsdf = visible_part(bsdf, FETCH(scene, lights, made.lit.light).flags);
    }
    return made;
}

/* Candidates are stratified in their choice of a light, and shifted on it by Roberts' R2 sequence.
 */
INLINE float3 candidate_random(float3 random, uint index, uint count)
{
    return vec3(fraction(random.x + 0.7548777f * (float)index),
                fraction(random.y + 0.5698403f * (float)index),
                fmin(fast_divide((float)index + random.z, count), BELOW_ONE));
}

/* A fibre's BSDF is so peaked that many light samples bring next to nothing, and shadow rays in
 * hair are dear. `response` is the throughput times the BSDF, a steradian; below a hundredth, some
 * samples are dropped. Gives the factor on this one. */
INLINE float fibre_shadow_roulette(float response, float random)
{
    const float survival = clamp(response * 100.0f, 0.125f, 1.0f);
    return random < survival ? fast_divide(1.0f, survival) : 0.0f;
}

/* The share of the one that is kept stands for them all; it is 0 if none brings anything. */
INLINE LightCandidate resample_lights(const KernelScene *scene, const Path *path,
                                      const Surface *surface, float3 random, float keep)
{
    CandidatePlan plan = plan_candidates(scene, surface);
    LightReceiver receiver = plan_receiver(scene, surface, plan);
    LightCandidate kept = {{no_light(), NONE, NONE, 0}, no_bsdf_value(), 0};
    float total = 0;
    float offered = 0; /* As `total`, without the BSDF. */
#pragma nounroll
    for (uint i = 0; i < plan.candidates; i++) {
        if (CONCEALS_VALUES) { /* The plan takes far fewer registers than the receiver. */
            plan.gloss.normal = concealed_word(plan.gloss.normal);
            plan.gloss.wo = concealed_word(plan.gloss.wo);
            receiver = plan_receiver(scene, surface, plan);
        }
        const LightCandidate made = light_candidate(scene, path, surface, receiver, plan.candidates,
                                                    candidate_random(random, i, plan.candidates));
        if (!HAS(scene, FEATURE_MANY_LIGHTS | FEATURE_CURVES | FEATURE_SUBSURFACE)) {
            return made;
        }
        const float worth =
            sum3(fabs(made.bsdf.value * made.lit.sample.radiance)) * made.share * made.lit.estimate;
        if (worth > 1e-25f && choose_second(total, worth, &keep)) {
            kept = made;
            kept.share = fast_divide(made.share, worth);
        }
        total += worth;
        offered += sum3(fabs(made.lit.sample.radiance)) * made.share * made.lit.estimate;
    }
    kept.share *= fast_divide(total, plan.candidates);
    if (point_is_on_curve(scene, &surface->point)) {
        kept.share *=
            fibre_shadow_roulette(max3(fabs(path->throughput)) * safe_divide(total, offered), keep);
    }
    return kept;
}

/* The light of a shadow caustic, times `share`. Only its last stretch is still to be traced, and no
 * scattered ray competes for it. */
INLINE bool surface_caustic(const KernelScene *scene, const Path *path, const Surface *surface,
                            const CausticConnection *connection, float share, Path *shadow)
{
    GLOBAL const LightData *light = &FETCH(scene, lights, connection->light);
    const BsdfValue bsdf = visible_part(
        bsdf_evaluate(scene, &surface->point, &surface->closures, connection->direction),
        light->flags);
    const DirectLight lit = {
        light_sample_of(connection->direction, connection->radiance, RAY_UNLIMITED, 1),
        connection->light, NONE, 1};
    *shadow =
        shadow_to_light(scene, path, &surface->point, lit, path->throughput * bsdf.value * share);
    pass_state_set_weights(scene, shadow, bsdf.diffuse, bsdf.glossy, bsdf.value);
    shadow->bounces = bounces_at_refraction(path->bounces, connection->refractions - 1);
    shadow->ray.origin = connection->shadow.origin;
    shadow->ray.direction = connection->shadow.direction;
    shadow->ray.t_max = connection->shadow.t_max;
    shadow->ray.source_primitive = connection->shadow.source_primitive;
    shadow->ray.source_object = connection->shadow.source_object;
    return !is_zero3(shadow->throughput) &&
           !catcher_path_ignores(scene, path->ray.flags, light->object);
}

/* Samples a light, unless `connection` has one; true if that gave a shadow ray. */
INLINE bool surface_direct_light(const KernelScene *scene, const Path *path, const Surface *surface,
                                 const CausticConnection *connection, Path *shadow)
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
    if (HAS(scene, FEATURE_SHADOW_CAUSTICS) && connection->refractions) {
        return surface_caustic(scene, path, surface, connection, shared ? 2.0f : 1.0f, shadow);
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
