/* Builders of hair. See build.h for what the arguments mean. */
#ifndef CLEAVE_KERNEL_CLOSURE_BUILD_HAIR_H
#define CLEAVE_KERNEL_CLOSURE_BUILD_HAIR_H

#include "kernel/closure/build_diffuse.h"
#include "kernel/closure/hair_huang.h"

/* Where the node's tangent is not linked, Cycles takes a curve's own, or else the surface's
 * derivative along v with an offset of 0. */
INLINE void closure_add_hair(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                             float weight, float3 color, float3 tangent, float offset,
                             float roughness_u, float roughness_v, bool transmits)
{
    const float3 tinted = nonnegative3(color * weight);
    if (closures_accept(closures, tinted)) {
        const uint kind = LOBE_HAIR | LOBE_NON_DELTA | (transmits ? LOBE_REFRACTS : LOBE_REFLECTS);
        Lobe *lobe = closures_append(closures, point, kind, tinted, average3(tinted),
                                     valid_reflection_normal(scene, point, point->normal));
        lobe->as.hair.tangent = stored3(normalize_or(tangent, frame_around(point->normal).x));
        lobe->as.hair.tilt = clamp(-offset, -0.5f * PI_F, 0.5f * PI_F);
        lobe->as.hair.along = clamp(roughness_u, 0.001f, 1.0f);
        lobe->as.hair.around = clamp(roughness_v, 0.001f, 1.0f);
    }
}

typedef struct PrincipledHairInputs {
    uint model;           /* HAIR_CHIANG or HAIR_HUANG. */
    uint parametrization; /* HAIR_BY_ */
    float3 color, tint, absorption;
    float melanin, melanin_redness;
    float offset, roughness, radial_roughness, coat, ior;
    float random_roughness, random_color;
    float random; /* The curve's own random number, where the input is not linked. */
    float aspect_ratio;
    float3 gains;      /* R, TT and TRT. */
    float3 tangent;    /* A curve's own, or the surface's derivative along u. */
    float3 major_axis; /* Of a curve's ellipse; zero leaves it to the builder. */
    float radius;      /* A curve's, to compare with the ray's footprint. */
} PrincipledHairInputs;

INLINE float hair_variation(const PrincipledHairInputs *in, float amount)
{
    return 1.0f + (2.0f * in->random - 1.0f) * amount;
}

INLINE float3 absorption_of_color(float3 color, float roughness)
{
    color = fmax(color, splat3(1e-30f));
    const float3 root =
        vec3(fast_log(color.x), fast_log(color.y), fast_log(color.z)) / hair_color_depth(roughness);
    return root * root;
}

INLINE float3 hair_absorption(const PrincipledHairInputs *in, float roughness)
{
    if (in->parametrization == HAIR_BY_ABSORPTION) {
        return nonnegative3(in->absorption);
    }
    if (in->parametrization == HAIR_BY_COLOR) {
        return absorption_of_color(in->color, roughness);
    }
    const float melanin = in->melanin * hair_variation(in, saturate(in->random_color));
    const float3 eumelanin = vec3(0.506f, 0.841f, 1.653f);
    const float3 pheomelanin = vec3(0.343f, 0.733f, 1.924f);
    const float3 pigment = mix(eumelanin, pheomelanin, in->melanin_redness);
    return nonnegative3(pigment * -fast_log(fmax(1.0f - melanin, 1e-4f))) +
           absorption_of_color(in->tint, roughness);
}

/* Chiang's mappings from roughness, 0 to 1. */
INLINE float chiang_longitudinal_variance(float r)
{
    return square(r * (0.726f + 0.812f * r) + 3.7f * square(square(square(r * r) * r)));
}

INLINE float chiang_logistic_scale(float r)
{
    return 0.626657069f *
           (r * (0.265f + 1.194f * r) + 5.372f * square(square(square(r * r) * r) * r));
}

/* Turns the axis `side` to the ellipse's major one. Returns false if the ray misses the ellipse. */
INLINE bool huang_shape(const KernelScene *scene, const ShadePoint *point,
                        const PrincipledHairInputs *in, Hair *hair, float3 *side)
{
    const float3 tangent = LOAD3(hair->tangent);
    const bool curve = point_is_on_curve(scene, point);
    const float ratio = fmax(in->aspect_ratio, 1e-3f);
    hair->primary = fmin(ratio, 1.0f / ratio);
    hair->gains = stored3(nonnegative3(in->gains));
    if (curve && ratio != 1.0f) {
        *side = orthonormalize(in->major_axis, tangent);
    }
    const float width =
        huang_half_width(hair->primary, frame_to_local(fibre_frame(tangent, *side), point->wo));
    hair->offset /= width;
    hair->half_pixel = 1.0f;
    if (curve && (point->ray_flags & RAY_CAMERA) && in->radius > 0.0f) {
        hair->half_pixel = 0.5f * point->footprint / (in->radius * width);
    }
    return fabs(hair->offset) < 1.0f || width >= 1.0f;
}

/* An elliptical fibre is transparent where a ray meets the round curve but not the ellipse. */
INLINE void closure_add_principled_hair(const KernelScene *scene, Closures *closures,
                                        const ShadePoint *point, float weight,
                                        const PrincipledHairInputs *in)
{
    const bool chiang = !HAS(scene, FEATURE_HUANG_HAIR) || in->model == HAIR_CHIANG;
    if (!closures_accept(closures, splat3(weight)) || (!chiang && max3(in->gains) <= 0.0f)) {
        return;
    }
    const float variation = hair_variation(in, in->random_roughness);
    const float along = in->roughness * variation;
    const float around = chiang ? in->radial_roughness * variation : along;
    const float3 tangent = normalize_or(in->tangent, frame_around(point->normal).x);
    float3 side = fibre_frame_facing(tangent, point->wo).x;
    Hair hair = {.tangent = stored3(tangent),
                 .tilt = -in->offset,
                 .absorption = stored3(hair_absorption(in, around)),
                 .eta = fmax(in->ior, 1e-3f),
                 .along = clamp(along, 0.001f, 1.0f),
                 .around = clamp(around, 0.001f, 1.0f),
                 .offset = clamp(-dot(point->normal, side), -1.0f, 1.0f)};
    if (chiang) {
        const float coated = hair.along * (1.0f - saturate(in->coat));
        hair.primary = chiang_longitudinal_variance(fmax(coated, 0.001f));
        hair.along = chiang_longitudinal_variance(hair.along);
        hair.around = chiang_logistic_scale(hair.around);
    } else if (!huang_shape(scene, point, in, &hair, &side)) {
        closure_add_transparent(closures, splat3(weight));
        return;
    }
    const uint kind = (chiang ? LOBE_CHIANG_HAIR : LOBE_HUANG_HAIR) | LOBE_NON_DELTA |
                      LOBE_REFLECTS | LOBE_REFRACTS;
    Lobe *lobe = closures_append(closures, point, kind, splat3(weight), weight, side);
    lobe->as.hair = hair;
}

#endif
