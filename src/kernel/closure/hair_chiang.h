/* The hair BSDF of a round fibre.
 * Chiang et al. 2016, "A Practical and Controllable Hair and Fur Model for Production Path
 * Tracing". A path's `order` is how many times it crosses the fibre; the last stands for the rest.
 */
#ifndef CLEAVE_KERNEL_CLOSURE_HAIR_CHIANG_H
#define CLEAVE_KERNEL_CLOSURE_HAIR_CHIANG_H

#include "kernel/closure/fresnel.h"
#include "kernel/closure/hair.h"

enum { CHIANG_ORDERS = 4 };

/* The way of the view ray through a smooth round fibre. */
typedef struct ChiangPath {
    float sine;           /* Of the view's inclination. */
    float outer, inner;   /* The angles to the normal, seen along the fibre. */
    float reflectance;    /* At each meeting with the surface. */
    float3 transmittance; /* Of one crossing. */
} ChiangPath;

INLINE ChiangPath chiang_path(const Hair *hair, float3 wo)
{
    const float sine = dot(wo, LOAD3(hair->tangent));
    const float cosine = sin_from_cos(sine);
    const float inside = fmax(eta_cos_refracted(cosine, hair->eta), 1e-6f);
    const float inner_sine = clamp(fast_divide(hair->offset * cosine, inside), -1.0f, 1.0f);
    const float travel = fast_divide(2.0f * sin_from_cos(inner_sine) * hair->eta, inside);
    const ChiangPath path = {sine, asin(hair->offset), asin(inner_sine),
                             fresnel_dielectric(cosine * sin_from_cos(hair->offset), hair->eta),
                             fast_exp3(LOAD3(hair->absorption) * -travel)};
    return path;
}

INLINE float3 chiang_attenuation(ChiangPath path, int order)
{
    if (order == 0) {
        return splat3(path.reflectance);
    }
    const float3 first = path.transmittance * square(1.0f - path.reflectance);
    const float3 echo = path.transmittance * path.reflectance;
    if (order < CHIANG_ORDERS - 1) {
        return order == 1 ? first : first * echo;
    }
    return safe_divide3(first * echo * echo, 1.0f - echo);
}

INLINE float chiang_total(ChiangPath path)
{
    float total = 0.0f;
#pragma unroll
    for (int order = 0; order < CHIANG_ORDERS; order++) {
        total += luminance(chiang_attenuation(path, order));
    }
    return total;
}

INLINE float chiang_variance(const Hair *hair, int order)
{
    return order == 0 ? hair->primary : hair->along * (order == 1 ? 0.25f : 4.0f);
}

/* The sine of the view's inclination, as the scales shift it. */
INLINE float chiang_tilted(const Hair *hair, ChiangPath path, int order)
{
    const float turns = order == 0                  ? -2.0f
                        : order < CHIANG_ORDERS - 1 ? square((float)order)
                                                    : 0.0f;
    const float shift = turns * hair->tilt;
    return path.sine * fast_cos(shift) + sin_from_cos(path.sine) * fast_sin(shift);
}

INLINE float chiang_azimuth(ChiangPath path, int order)
{
    return (float)order * (2.0f * path.inner + PI_F) - 2.0f * path.outer;
}

/* The part of a logistic distribution that lies within one turn. */
INLINE float logistic_mass(float scale)
{
    const float e = fast_exp(fast_divide(-PI_F, scale));
    return fast_divide(1.0f - e, 1.0f + e);
}

/* The logistic distribution over one turn. */
INLINE float logistic_pdf(float angle, float scale)
{
    const float wrapped = angle - TWO_PI_F * floor(angle * (1.0f / TWO_PI_F) + 0.5f);
    const float e = fast_exp(-fast_divide(fabs(wrapped), scale));
    return fast_divide(e, scale * square(1.0f + e) * logistic_mass(scale));
}

INLINE float logistic_sample(float scale, float random)
{
    const float t = (2.0f * random - 1.0f) * fmin(logistic_mass(scale), 0.999999f);
    return scale * fast_log(fast_divide(1.0f + t, 1.0f - t));
}

NOINLINE LobeValue chiang_evaluate(const Lobe *lobe, float3 wo, float3 wi)
{
    const Hair *hair = &lobe->as.hair;
    const ChiangPath path = chiang_path(hair, wo);
    const float3 light = frame_to_local(fibre_frame(LOAD3(hair->tangent), LOAD3(lobe->normal)), wi);
    const float azimuth = atan2(light.x, light.z);
    float3 value = splat3(0);
#pragma unroll
    for (int order = 0; order < CHIANG_ORDERS; order++) {
        const float along = longitudinal_pdf(chiang_tilted(hair, path, order), light.y,
                                             chiang_variance(hair, order));
        const float around = order < CHIANG_ORDERS - 1
                                 ? logistic_pdf(azimuth - chiang_azimuth(path, order), hair->around)
                                 : 1.0f / TWO_PI_F;
        value += chiang_attenuation(path, order) * (along * around);
    }
    return lobe_value(value, safe_divide(luminance(value), chiang_total(path)));
}

NOINLINE LobeSample chiang_sample(const Lobe *lobe, float3 wo, float3 random)
{
    const Hair *hair = &lobe->as.hair;
    const ChiangPath path = chiang_path(hair, wo);
    float left = random.z * chiang_total(path);
    int order = 0;
    float energy = luminance(chiang_attenuation(path, 0));
    while (left >= energy && order < CHIANG_ORDERS - 1) {
        left -= energy;
        energy = luminance(chiang_attenuation(path, ++order));
    }
    const float sine =
        longitudinal_sample(chiang_tilted(hair, path, order), chiang_variance(hair, order),
                            vec2(random.y, saturate(safe_divide(left, energy))));
    const float azimuth = order < CHIANG_ORDERS - 1 ? chiang_azimuth(path, order) +
                                                          logistic_sample(hair->around, random.x)
                                                    : TWO_PI_F * random.x;
    const Frame frame = fibre_frame(LOAD3(hair->tangent), LOAD3(lobe->normal));
    return lobe_sample_towards(frame_to_world(frame, fibre_direction(sine, azimuth)),
                               RAY_GLOSSY | (order == 0 ? RAY_REFLECT : RAY_TRANSMIT));
}

#endif
