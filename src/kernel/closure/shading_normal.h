/* Corrections for shading normals that differ from the geometric normal. */
#ifndef CLEAVE_KERNEL_CLOSURE_SHADING_NORMAL_H
#define CLEAVE_KERNEL_CLOSURE_SHADING_NORMAL_H

#include "kernel/closure/lobe.h"

INLINE bool point_is_on_curve(const KernelScene *scene, const ShadePoint *point)
{
    return HAS(scene, FEATURE_CURVES) && point->kind == PRIMITIVE_CURVE;
}

INLINE bool corrects_bumps(const KernelScene *scene, const ShadePoint *point)
{
    return (scene->shaders[point->shader].flags & SHADER_BUMP_CORRECTION) &&
           !point_is_on_curve(scene, point);
}

/* Tips a normal towards the geometric one just far enough that the mirror direction clears the
 * surface.
 *
 * In the plane of the two normals, let the view have length r and angle v from the geometric
 * normal. A normal at angle n reflects it to a height of r cos(2n - v), which is solved for cos 2n.
 */
MAYBE_INLINE float3 valid_reflection_normal(const KernelScene *scene, const ShadePoint *point,
                                            float3 normal)
{
    const float3 up = point->geometric_normal;
    const float rise = dot(point->wo, up);
    const float least = fmin(0.9f * rise, 0.01f);
    if (2.0f * dot(point->wo, normal) * dot(up, normal) - rise >= least ||
        !corrects_bumps(scene, point)) {
        return normal;
    }
    const float3 side = normalize_or(normal - up * dot(normal, up), splat3(0));
    const float run = dot(point->wo, side);
    const float r2 = fmax(run * run + rise * rise, 1e-20f);
    const float cos_double = fast_divide(rise * least - run * safe_sqrt(r2 - least * least), r2);
    return normalize_or(side * safe_sqrt(1.0f - cos_double) + up * safe_sqrt(1.0f + cos_double),
                        up);
}

/* Whether a bent normal puts the direction on the other side than the smooth surface does, which
 * would let light through an opaque object. */
INLINE bool bump_leaks(const ShadePoint *point, float3 normal, float3 wi)
{
    return dot(point->normal, wi) * dot(point->normal, normal) * dot(normal, wi) < 0.0f;
}

/* Conty, Lecocq and Stein 2019, "A Microfacet-Based Shadowing Function to Solve the Bump Terminator
 * Problem": GGX masking, with a roughness from how far the normal is bent. */
INLINE float bump_shadowing(const ShadePoint *point, float3 normal, float3 wi)
{
    const float bend2 = fmax(square(dot(point->normal, normal)), 1e-12f);
    const float alpha2 = saturate(fast_divide(1.0f - bend2, 8.0f * bend2));
    const float cosine = fmax(fabs(dot(point->normal, wi)), 1e-12f);
    return fast_divide(2.0f * cosine, cosine + fast_sqrt(mix(cosine * cosine, 1.0f, alpha2)));
}

/* Hides a coarse mesh's shadow terminator by making its cosine fall to zero sooner. */
INLINE float terminator_factor(const KernelScene *scene, const ShadePoint *point, float cosine)
{
    if (!HAS(scene, FEATURE_TERMINATOR_OFFSET) || cosine <= 0.0f) {
        return 1.0f;
    }
    const float frequency = FETCH(scene, objects, point->object).terminator_frequency;
    return frequency > 1.0f ? fmax(cos(safe_acos(cosine) * frequency), 0.0f) / cosine : 1.0f;
}

#endif
