/* Phase functions: their evaluation and sampling. Each lobe's weight is a scattering coefficient.
 */
#ifndef CLEAVE_KERNEL_CLOSURE_PHASE_H
#define CLEAVE_KERNEL_CLOSURE_PHASE_H

#include "kernel/closure/closures.h"
#include "kernel/math/sampler.h"

/* Angles are given as sin^2(angle / 2), which keeps its digits in a sharp forward peak. */
INLINE float haversine_between(float3 a, float3 b)
{
    return fmin(0.25f * length_squared(a - b), 1.0f);
}

INLINE float3 direction_from_haversine(float3 forward, float haversine, float random)
{
    const float sine = 2.0f * safe_sqrt(haversine * (1.0f - haversine));
    const float turn = TWO_PI_F * (random - 0.5f);
    return normalize3(
        frame_to_world(frame_around(forward), vec3(sine * fast_cos(turn), sine * fast_sin(turn),
                                                   1.0f - 2.0f * haversine)));
}

INLINE float henyey_greenstein(float g, float haversine)
{
    const float root = fast_rsqrt(fmax(square(1.0f - g) + 4.0f * g * haversine, 1e-7f));
    return (1.0f - g * g) * (0.25f * INV_PI_F) * root * root * root;
}

/* The usual inversion, arranged not to divide by g. */
INLINE float henyey_greenstein_sample(float g, float random)
{
    const float away = 1.0f + g - 2.0f * g * random;
    return saturate(fast_divide(square(1.0f - g) * random * (1.0f + g - g * random), away * away));
}

/* Draine 2003, "Scattering by Interstellar Dust Grains". */
INLINE float draine(float g, float alpha, float haversine)
{
    return henyey_greenstein(g, haversine) *
           fast_divide(1.0f + alpha * square(1.0f - 2.0f * haversine),
                       1.0f + alpha * (1.0f + 2.0f * g * g) * (1.0f / 3.0f));
}

/* By rejection from Henyey-Greenstein, which accepts a third of the tries or more. */
INLINE float draine_sample(float g, float alpha, float2 random)
{
    uint state = hash_combine(as_uint(random.x), as_uint(random.y));
    float haversine = henyey_greenstein_sample(g, random.x);
    for (int i = 0; alpha > 0.0f && i < 32; i++) {
        const float level = 1.0f + alpha * square(1.0f - 2.0f * haversine);
        if (random_next_float(&state) * (1.0f + alpha) < level) {
            break;
        }
        haversine = henyey_greenstein_sample(g, random_next_float(&state));
    }
    return haversine;
}

/* Fournier and Jonasz 1999, "Computer-based underwater imaging analysis". With s the haversine and
 * d = s x stretch, its distribution is 1 - (1 - s) q(d) and a small correction, where
 * q(d) = (d^power - 1) / (d - 1). This gives q and its derivative. */
INLINE float2 fournier_forand_ratio(float d, float power)
{
    const float e = d - 1.0f;
    if (fabs(e) < 0.03f) {
        const float first = 0.5f * power * (power - 1.0f);
        const float second = first * (power - 2.0f) * (1.0f / 3.0f);
        return vec2(power + e * (first + e * second), first + 2.0f * e * second);
    }
    const float rise = expm1(power * log(d));
    return vec2(rise / e, (power * (rise + 1.0f) / d - rise / e) / e);
}

/* Narrower angles are lost in a direction's rounding. */
#define MIN_HAVERSINE 1e-12f

NOINLINE float fournier_forand(float stretch, float power, float haversine)
{
    const float s = fmax(haversine, MIN_HAVERSINE);
    const float2 q = fournier_forand_ratio(s * stretch, power);
    const float correction =
        0.25f * fournier_forand_ratio(stretch, power).x * (3.0f * square(1.0f - 2.0f * s) - 1.0f);
    return fmax(q.x - (1.0f - s) * stretch * q.y + correction, 0.0f) * (0.25f * INV_PI_F);
}

/* By bisection of the haversine's logarithm. */
NOINLINE float fournier_forand_sample(float stretch, float power, float random)
{
    const float backwards = 0.5f * fournier_forand_ratio(stretch, power).x;
    float low = MIN_HAVERSINE;
    float high = 1.0f;
    for (int i = 0; i < 20; i++) {
        const float s = fast_sqrt(low * high);
        const float beyond = (1.0f - s) * (fournier_forand_ratio(s * stretch, power).x -
                                           backwards * s * (1.0f - 2.0f * s));
        if (1.0f - beyond < random) {
            low = s;
        } else {
            high = s;
        }
    }
    return 0.5f * (low + high);
}

typedef struct PhaseValue {
    float3 value; /* The sum of scattering coefficient x phase function. */
    float pdf;
} PhaseValue;

typedef struct PhaseSample {
    float3 direction;
    PhaseValue phase; /* A pdf of 0 means that nothing scatters. */
} PhaseSample;

/* The scattering coefficient. */
INLINE float3 closures_scattering(const Closures *closures)
{
    float3 sum = splat3(0);
    for (uint i = 0; i < closures->count; i++) {
        sum += LOAD3(lobe_at(&closures->store, i)->weight);
    }
    return sum;
}

/* `view` points back along the ray. */
INLINE PhaseValue phase_evaluate(const Closures *closures, float3 wo, float3 wi)
{
    const float haversine = haversine_between(-wo, wi);
    PhaseValue sum = {splat3(0), 0.0f};
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = lobe_at(&closures->store, i);
        const Phase *phase = &lobe->as.phase;
        const float pdf = lobe_type(lobe->kind) == LOBE_DRAINE
                              ? draine(phase->g, phase->alpha, haversine)
                              : fournier_forand(phase->stretch, phase->power, haversine);
        sum.value += LOAD3(lobe->weight) * pdf;
        sum.pdf += lobe->sample_weight / closures->total_sample_weight * pdf;
    }
    return sum;
}

/* `random.z` chooses the lobe, and `random.xy` the direction. */
INLINE PhaseSample phase_sample(const Closures *closures, float3 wo, float3 random)
{
    PhaseSample sample = {-wo, {splat3(0), 0.0f}};
    if (closures->count == 0) {
        return sample;
    }
    float choice = random.z;
    const Lobe *lobe = lobe_at(&closures->store, closures_choose(closures, &choice));
    const Phase *phase = &lobe->as.phase;
    const float haversine = lobe_type(lobe->kind) == LOBE_DRAINE
                                ? draine_sample(phase->g, phase->alpha, random.xy)
                                : fournier_forand_sample(phase->stretch, phase->power, random.x);
    sample.direction = direction_from_haversine(-wo, haversine, random.y);
    sample.phase = phase_evaluate(closures, wo, sample.direction);
    return sample;
}

#endif
