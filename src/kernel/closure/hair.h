/* What the models of hair share, and the simplest of them. In a fibre's frame, y runs along it. */
#ifndef CLEAVE_KERNEL_CLOSURE_HAIR_H
#define CLEAVE_KERNEL_CLOSURE_HAIR_H

#include "kernel/closure/lobe.h"

INLINE Frame fibre_frame(float3 tangent, float3 side)
{
    const Frame frame = {side, tangent, cross(side, tangent)};
    return frame;
}

/* The frame whose z is towards the viewer. */
INLINE Frame fibre_frame_facing(float3 tangent, float3 wo)
{
    return fibre_frame(tangent, cross(tangent, orthonormalize(wo, tangent)));
}

/* From the sine of the inclination, and the angle around the fibre from z towards x. */
INLINE float3 fibre_direction(float sine, float azimuth)
{
    return vec3(sin_from_cos(sine) * fast_sin(azimuth), sine,
                sin_from_cos(sine) * fast_cos(azimuth));
}

/* exp(-x) I0(x): Abramowitz and Stegun, 9.8.1 and 9.8.2. */
INLINE float scaled_bessel(float x)
{
    if (x < 3.75f) {
        const float t = square(x * (1.0f / 3.75f));
        const float tail = 1.2067492f + t * (0.2659732f + t * (0.0360768f + t * 0.0045813f));
        return fast_exp(-x) * (1.0f + t * (3.5156229f + t * (3.0899424f + t * tail)));
    }
    const float t = fast_divide(3.75f, x);
    const float tail = -0.02057706f + t * (0.02635537f + t * (-0.01647633f + t * 0.00392377f));
    const float middle = 0.00225319f + t * (-0.00157565f + t * (0.00916281f + t * tail));
    return fast_rsqrt(x) * (0.39894228f + t * (0.01328592f + t * middle));
}

/* The pdf of the sine of the light's inclination, about the cone opposite to the view's.
 * d'Eon et al. 2011, "An Energy-Conserving Hair Reflectance Model". */
INLINE float longitudinal_pdf(float sin_o, float sin_i, float variance)
{
    const float sharpness = fast_divide(1.0f, variance);
    const float cos_o = sin_from_cos(sin_o);
    const float cos_i = sin_from_cos(sin_i);
    const float chord2 = square(cos_o - cos_i) + square(sin_o + sin_i);
    return scaled_bessel(cos_o * cos_i * sharpness) * fast_exp(-0.5f * chord2 * sharpness) *
           fast_divide(sharpness, 1.0f - fast_exp(-2.0f * sharpness));
}

/* d'Eon, Marschner and Hanika 2013, "Importance Sampling for Physically-Based Hair Fiber Models".
 */
INLINE float longitudinal_sample(float sin_o, float variance, float2 random)
{
    const float drop = -variance * log1p(random.x * expm1(-2.0f / variance));
    const float across = safe_sqrt(drop * (2.0f - drop)) * fast_cos(PI_F * random.y);
    return clamp(across * sin_from_cos(sin_o) - (1.0f - drop) * sin_o, -1.0f, 1.0f);
}

/* How absorption maps to the colour of many strands: colour = exp(-this x sqrt(absorption)).
 * Chiang et al. 2016, "A Practical and Controllable Hair and Fur Model for Production Path
 * Tracing". */
INLINE float hair_color_depth(float roughness)
{
    const float x = roughness;
    return 5.969f + x * (-0.215f + x * (2.532f + x * (-10.73f + x * (5.574f + x * 0.245f))));
}

/* The Hair BSDF node: the Cauchy lobes of Ou et al. 2012, "ISHair: Importance Sampling for Hair
 * Scattering". These are the ends of the half angle's range, as angles in the Cauchy's circle. */
INLINE float2 cauchy_range(const Hair *hair, float theta_o)
{
    const float middle = 0.5f * theta_o - hair->tilt;
    return atan(vec2(middle - 0.25f * PI_F, middle + 0.25f * PI_F) / hair->along);
}

/* Of the lobe's samples. Both directions are in the frame that faces the viewer. */
NOINLINE float simple_hair_pdf(const Lobe *lobe, float3 wo, float3 wi)
{
    const Hair *hair = &lobe->as.hair;
    const float cosine = sin_from_cos(wi.y);
    if (cosine < 1e-3f) {
        return 0.0f;
    }
    const float theta_o = asin(clamp(wo.y, -1.0f, 1.0f));
    const float2 range = cauchy_range(hair, theta_o);
    const float off = 0.5f * (asin(wi.y) + theta_o) - hair->tilt;
    const float along =
        hair->along / (2.0f * (off * off + square(hair->along)) * (range.y - range.x) * cosine);
    const float azimuth = fabs(atan2(wi.x, wi.z));
    const float width = hair->around;
    if (lobe->kind & LOBE_REFLECTS) {
        return azimuth < PI_F * width ? along * 0.25f * cos(0.5f * azimuth / width) / width : 0.0f;
    }
    const float behind = PI_F - azimuth;
    return behind <= 0.5f * PI_F
               ? along * width /
                     (2.0f * atan(0.5f * PI_F / width) * (behind * behind + width * width))
               : 0.0f;
}

/* Lights reach only the lobe's own side of the surface, and reflect only to their own side of the
 * fibre. Samples are held to neither, as in Cycles. */
INLINE LobeValue simple_hair_evaluate(const Lobe *lobe, float3 wo, float3 wi)
{
    const Frame frame = fibre_frame_facing(LOAD3(lobe->as.hair.tangent), wo);
    const bool above = dot(LOAD3(lobe->normal), wi) >= 0.0f;
    if (lobe->kind & LOBE_REFLECTS ? !above || dot(frame.z, wi) < 0.0f : above) {
        return no_lobe_value();
    }
    const float pdf = simple_hair_pdf(lobe, frame_to_local(frame, wo), frame_to_local(frame, wi));
    return lobe_value(splat3(pdf), pdf);
}

NOINLINE LobeSample simple_hair_sample(const Lobe *lobe, float3 wo, float2 random)
{
    const Hair *hair = &lobe->as.hair;
    const Frame frame = fibre_frame_facing(LOAD3(hair->tangent), wo);
    const float theta_o = asin(clamp(dot(wo, frame.y), -1.0f, 1.0f));
    const float2 range = cauchy_range(hair, theta_o);
    const float half_angle = hair->tilt + hair->along * tan(mix(range.x, range.y, random.x));
    const float signed_random = 2.0f * random.y - 1.0f;
    const bool reflects = (lobe->kind & LOBE_REFLECTS) != 0;
    const float azimuth =
        reflects ? 2.0f * hair->around * asin(signed_random)
                 : PI_F + hair->around * tan(signed_random * atan(0.5f * PI_F / hair->around));
    const float3 wi = fibre_direction(sin(2.0f * half_angle - theta_o), azimuth);
    const float pdf = simple_hair_pdf(lobe, frame_to_local(frame, wo), wi);
    const uint flags = RAY_GLOSSY | (reflects ? RAY_REFLECT : RAY_TRANSMIT);
    const LobeSample sample = {frame_to_world(frame, wi), pdf > 0.0f ? flags : 0,
                               lobe_value(splat3(pdf), pdf)};
    return sample;
}

#endif
