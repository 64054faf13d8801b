/* A glossy lobe.
 * Ashikhmin and Shirley 2000, "An Anisotropic Phong BRDF Model", with no Fresnel term. */
#ifndef CLEAVE_KERNEL_CLOSURE_ASHIKHMIN_SHIRLEY_H
#define CLEAVE_KERNEL_CLOSURE_ASHIKHMIN_SHIRLEY_H

#include "kernel/closure/microfacet.h"

/* The least alpha, at which the lobe is a mirror. */
#define PHONG_DELTA_ALPHA 1e-4f

/* One more than the Phong exponent of each axis. */
INLINE float2 phong_powers(float2 alpha)
{
    return vec2(fast_divide(2.0f, square(alpha.x)), fast_divide(2.0f, square(alpha.y))) - 1.0f;
}

/* Both directions are in the lobe's frame. */
NOINLINE LobeValue ashikhmin_shirley_evaluate(float2 alpha, float3 wo, float3 wi)
{
    if (wo.z <= 0.0f || wi.z <= 0.0f) {
        return no_lobe_value();
    }
    const float2 powers = phong_powers(alpha);
    const float3 wm = normalize3(wo + wi);
    const float2 squares = wm.xy * wm.xy;
    const float sine2 = clamp(squares.x + squares.y, 1e-30f, BELOW_ONE);
    const float exponent = fast_divide(dot(powers - 1.0f, squares), sine2);
    const float pdf =
        fast_divide(fast_sqrt(powers.x * powers.y) * fast_exp(0.5f * exponent * log1p(-sine2)),
                    8.0f * PI_F * fmax(dot(wm, wo), 1e-6f));
    return lobe_value(splat3(pdf * fast_divide(wi.z, fmax(wo.z, wi.z))), pdf);
}

/* A microfacet's normal, in the lobe's frame. */
NOINLINE float3 ashikhmin_shirley_sample_normal(float2 alpha, float2 random)
{
    const float2 powers = phong_powers(alpha);
    const float turn = TWO_PI_F * (random.x - 0.5f);
    const float3 heading = normalize3(
        vec3(fast_cos(turn) * fast_rsqrt(powers.x), fast_sin(turn) * fast_rsqrt(powers.y), 0));
    const float power = dot(powers, heading.xy * heading.xy);
    const float sine2 = -expm1(fast_divide(2.0f * log1p(-random.y), power));
    return heading * safe_sqrt(sine2) + vec3(0, 0, safe_sqrt(1.0f - sine2));
}

INLINE LobeSample ashikhmin_shirley_sample(uint kind, const Lobe *lobe, Frame frame, float3 wo,
                                           float2 random)
{
    const bool delta = !(kind & LOBE_NON_DELTA);
    float3 wm = frame.z;
    if (!delta) {
        wm = frame_to_world(frame, ashikhmin_shirley_sample_normal(
                                       microfacet_alpha(kind, &lobe->as.microfacet), random));
    }
    const LobeSample sample = {reflect(wo, wm),
                               RAY_GLOSSY | RAY_REFLECT | (delta ? RAY_SINGULAR : 0),
                               lobe_value(splat3(1), 1.0f)};
    if (dot(wo, frame.z) <= 0.0f || dot(sample.direction, frame.z) <= 0.0f) {
        return lobe_sample_towards(wo, 0);
    }
    return sample;
}

#endif
