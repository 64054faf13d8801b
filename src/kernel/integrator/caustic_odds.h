/* Cycles divides the shadow caustic of a sun or the world once too often by its odds of choosing
 * that light, so every other light brightens it. This estimates those odds. At each choice they are
 * the mean of two shares: of an upper bound on the irradiance, and of a lower one. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_CAUSTIC_ODDS_H
#define CLEAVE_KERNEL_INTEGRATOR_CAUSTIC_ODDS_H

#include "kernel/light/tree.h"

typedef struct IrradianceBounds {
    float lower, upper;
} IrradianceBounds;

/* Of the cosine of an angle that may be off by `doubt`, or 0 beyond a right angle. */
INLINE IrradianceBounds cosine_bounds(float angle, float doubt)
{
    const IrradianceBounds bounds = {
        angle + doubt < 0.5f * PI_F ? fast_cos(angle + doubt) : 0.0f,
        angle - doubt < 0.5f * PI_F ? fast_cos(fmax(angle - doubt, 0.0f)) : 0.0f};
    return bounds;
}

INLINE IrradianceBounds lamps_bounds(CONSTANT const RivalLights *rivals, float3 position,
                                     float3 normal)
{
    const float3 span = LOAD3(rivals->center) - position;
    const float3 towards = normalize_or(span, normal);
    const float distance = fmax(length(span), 0.5f * rivals->radius);
    const float farthest = length(vec2(distance, rivals->radius));
    /* One lamp is seen as a disc, and several as a ball. */
    const float sine = safe_divide(rivals->radius, rivals->lamps == 1 ? farthest : distance);
    const float size = sine < 1.0f ? 0.5f * PI_F - safe_acos(sine) : PI_F;
    const float aside =
        is_zero3(LOAD3(rivals->axis)) ? 0.0f : safe_acos(-dot(LOAD3(rivals->axis), towards));
    const float doubt = size + rivals->axis_spread;
    const IrradianceBounds arrives = cosine_bounds(safe_acos(dot(normal, towards)), size);
    const IrradianceBounds leaves = cosine_bounds(aside, doubt);
    const IrradianceBounds bounds = {
        aside + doubt < rivals->cone ? safe_divide(arrives.lower * leaves.lower, square(farthest))
                                     : 0.0f,
        aside - doubt < rivals->cone ? safe_divide(arrives.upper * leaves.upper, square(distance))
                                     : 0.0f};
    return (IrradianceBounds){bounds.lower * rivals->intensity, bounds.upper * rivals->intensity};
}

/* `even` stands for the share of the lower bounds when they are all 0. */
INLINE float mean_share(IrradianceBounds own, IrradianceBounds all, float even)
{
    return 0.5f *
           (safe_divide(own.upper, all.upper) + (all.lower > 0.0f ? own.lower / all.lower : even));
}

/* The first choice is between the lamps and the distant lights, and the second among those. */
INLINE float cycles_distant_odds(const KernelScene *scene, float3 position, float3 normal,
                                 uint chosen)
{
    CONSTANT const RivalLights *rivals = &scene->params->rival_lights;
    if (rivals->even_odds > 0.0f) {
        return rivals->even_odds;
    }
    IrradianceBounds own = {0, rivals->world}, each = own;
    float irradiance = rivals->world;
    float best_cosine = rivals->world > 0.0f ? 1.0f : 0.0f;
    float in_view = best_cosine;
    const uint suns = distant_light_count(scene) - 1;
#pragma nounroll
    for (uint i = 0; i < suns; i++) {
        GLOBAL const LightData *sun = &FETCH(scene, lights, i);
        const float cos_radius = 1.0f - sun->size[0];
        const IrradianceBounds cosine =
            cosine_bounds(safe_acos(-dot(normal, LOAD3(sun->direction))), safe_acos(cos_radius));
        const IrradianceBounds bounds = {sun->irradiance * cosine.lower * cos_radius *
                                             square(cos_radius),
                                         sun->irradiance * cosine.upper};
        own = i == chosen ? bounds : own;
        each.lower += bounds.lower;
        each.upper += bounds.upper;
        irradiance += sun->irradiance;
        best_cosine = fmax(best_cosine, cosine.upper);
        in_view += cosine.upper > 0.0f ? 1.0f : 0.0f;
    }
    const float among_distant = mean_share(own, each, safe_divide(1.0f, in_view));
    const IrradianceBounds lamps = lamps_bounds(rivals, position, normal);
    /* Several distant lights are bounded as one, whose lower bound is 0. */
    const IrradianceBounds distant = {suns == 1 && rivals->world == 0.0f ? each.lower : 0.0f,
                                      irradiance * best_cosine};
    const IrradianceBounds all = {distant.lower + lamps.lower, distant.upper + lamps.upper};
    return among_distant * mean_share(distant, all, lamps.upper > 0.0f ? 0.5f : 1.0f);
}

#endif
