/* Evaluation and sampling of one lobe of any type. */
#ifndef CLEAVE_KERNEL_CLOSURE_DISPATCH_H
#define CLEAVE_KERNEL_CLOSURE_DISPATCH_H

#include "kernel/closure/ashikhmin_shirley.h"
#include "kernel/closure/diffuse.h"
#include "kernel/closure/hair_chiang.h"
#include "kernel/closure/hair_huang.h"
#include "kernel/closure/sheen.h"
#include "kernel/closure/toon.h"
#include "kernel/data/instructions.h"

#define LOBE_IS(scene, kind, feature, type) (HAS(scene, feature) && lobe_type(kind) == (type))

INLINE bool is_microfacet(const KernelScene *scene, uint kind)
{
    return lobe_type(kind) == LOBE_GGX || is_beckmann(scene, kind);
}

INLINE bool is_phong(const KernelScene *scene, uint kind)
{
    return LOBE_IS(scene, kind, FEATURE_ASHIKHMIN_SHIRLEY, LOBE_ASHIKHMIN_SHIRLEY);
}

INLINE bool has_microfacet_data(const KernelScene *scene, uint kind)
{
    return is_microfacet(scene, kind) || is_phong(scene, kind);
}

INLINE bool is_hair(const KernelScene *scene, uint kind)
{
    return HAS(scene, FEATURE_HAIR) && lobe_type(kind) >= LOBE_HAIR &&
           lobe_type(kind) <= LOBE_HUANG_HAIR;
}

INLINE bool is_principled_hair(const KernelScene *scene, uint kind)
{
    return is_hair(scene, kind) && lobe_type(kind) != LOBE_HAIR;
}

INLINE bool is_huang_hair(const KernelScene *scene, uint kind)
{
    return HAS(scene, FEATURE_HUANG_HAIR) && LOBE_IS(scene, kind, FEATURE_HAIR, LOBE_HUANG_HAIR);
}

/* Whether the integrator moves the path itself. */
INLINE bool is_transport(const KernelScene *scene, uint kind)
{
    return LOBE_IS(scene, kind, FEATURE_SUBSURFACE, LOBE_SUBSURFACE) ||
           LOBE_IS(scene, kind, FEATURE_RAY_PORTAL, LOBE_RAY_PORTAL);
}

INLINE float3 apply_lobe_flip(const Lobe *lobe, float3 wi)
{
    return lobe->kind & LOBE_FLIPPED ? -reflect(wi, LOAD3(lobe->normal)) : wi;
}

/* Hair is much code. A compiler's front end drops what a HAS itself guards, but would first
 * optimise what is guarded only inside a function. */
INLINE LobeValue hair_evaluate(const KernelScene *scene, const Lobe *lobe, float3 wo, float3 wi)
{
    if (HAS(scene, FEATURE_HUANG_HAIR) && is_huang_hair(scene, lobe->kind)) {
        return huang_evaluate(scene_tables(scene), lobe, wo, wi);
    }
    if (HAS_OP(SURFACE_OPS, OP_HAIR_BSDF) && !is_principled_hair(scene, lobe->kind)) {
        return simple_hair_evaluate(lobe, wo, wi);
    }
    return chiang_evaluate(lobe, wo, wi);
}

INLINE LobeSample hair_sample(const KernelScene *scene, const Lobe *lobe, float3 wo, float3 random)
{
    if (HAS(scene, FEATURE_HUANG_HAIR) && is_huang_hair(scene, lobe->kind)) {
        return huang_sample(scene_tables(scene), lobe, wo, random);
    }
    if (HAS_OP(SURFACE_OPS, OP_HAIR_BSDF) && !is_principled_hair(scene, lobe->kind)) {
        return simple_hair_sample(lobe, wo, random.xy);
    }
    return chiang_sample(lobe, wo, random);
}

/* The lobe must be LOBE_NON_DELTA. */
INLINE LobeValue lobe_evaluate(const KernelScene *scene, const ShadePoint *point, const Lobe *lobe,
                               float3 towards)
{
    const uint kind = enabled_lobe_kind(scene, lobe->kind);
    const float3 wo = point->wo;
    const float3 wi = apply_lobe_flip(lobe, towards);
    if (is_microfacet(scene, kind)) {
        return microfacet_evaluate(scene, kind, lobe, wo, wi);
    }
    if (LOBE_IS(scene, kind, FEATURE_ROUGH_DIFFUSE, LOBE_OREN_NAYAR)) {
        return oren_nayar_evaluate(lobe, wo, wi);
    }
    if (LOBE_IS(scene, kind, FEATURE_SHEEN, LOBE_SHEEN)) {
        return sheen_evaluate(lobe, wi);
    }
    if (LOBE_IS(scene, kind, FEATURE_SHEEN, LOBE_VELVET)) {
        return velvet_evaluate(lobe, wo, wi);
    }
    if (LOBE_IS(scene, kind, FEATURE_TOON, LOBE_TOON)) {
        return toon_evaluate(lobe, wo, wi);
    }
    if (is_phong(scene, kind)) {
        const Frame frame = lobe_frame(kind, lobe);
        return ashikhmin_shirley_evaluate(microfacet_alpha(kind, &lobe->as.microfacet),
                                          frame_to_local(frame, wo), frame_to_local(frame, wi));
    }
    if (HAS(scene, FEATURE_HAIR) && is_hair(scene, kind)) {
        return hair_evaluate(scene, lobe, wo, wi);
    }
    return lambert_evaluate(LOAD3(lobe->normal), wi);
}

/* Samples the lobe as if it were not LOBE_FLIPPED. */
INLINE LobeSample lobe_sample_unflipped(const KernelScene *scene, const ShadePoint *point,
                                        const Lobe *lobe, float3 random)
{
    const uint kind = enabled_lobe_kind(scene, lobe->kind);
    const Frame frame = lobe_frame(kind, lobe);
    const uint diffuse = RAY_DIFFUSE | RAY_REFLECT;
    if (is_microfacet(scene, kind)) {
        return microfacet_sample(scene, kind, lobe, frame, point->wo, random);
    }
    if (is_phong(scene, kind)) {
        return ashikhmin_shirley_sample(kind, lobe, frame, point->wo, random.xy);
    }
    if (HAS(scene, FEATURE_HAIR) && is_hair(scene, kind)) {
        return hair_sample(scene, lobe, point->wo, random);
    }
    if (LOBE_IS(scene, kind, FEATURE_TOON, LOBE_TOON)) {
        const float3 wi = frame_to_world(frame_around(toon_axis(lobe, point->wo)),
                                         warp_cap(random.xy, toon_height(lobe)));
        const uint flags = kind & LOBE_DIFFUSE ? diffuse : RAY_GLOSSY | RAY_REFLECT;
        return lobe_sample_towards(wi, dot(wi, frame.z) > 0.0f ? flags : 0);
    }
    if (LOBE_IS(scene, kind, FEATURE_SHEEN, LOBE_VELVET)) {
        return lobe_sample_towards(frame_to_world(frame, warp_cap(random.xy, 1.0f)), diffuse);
    }
    const float3 in_frame = warp_cosine_hemisphere(random.xy);
    if (LOBE_IS(scene, kind, FEATURE_SHEEN, LOBE_SHEEN)) {
        return lobe_sample_towards(sheen_direction(lobe, in_frame), diffuse);
    }
    return lobe_sample_towards(frame_to_world(frame, in_frame), diffuse);
}

INLINE LobeSample lobe_sample(const KernelScene *scene, const ShadePoint *point, const Lobe *lobe,
                              float3 random)
{
    LobeSample sample = lobe_sample_unflipped(scene, point, lobe, random);
    if ((lobe->kind & LOBE_FLIPPED) && sample.ray_flags) {
        sample.direction = apply_lobe_flip(lobe, sample.direction);
        sample.ray_flags ^= RAY_REFLECT | RAY_TRANSMIT;
    }
    /* Lengths must not drift over a path's bounces. */
    sample.direction = normalize3(sample.direction);
    return sample;
}

/* The width of the lobe as a GGX alpha: 0 for a mirror, 1 for diffuse. */
INLINE float lobe_alpha(const KernelScene *scene, const Lobe *lobe)
{
    const uint kind = enabled_lobe_kind(scene, lobe->kind);
    return has_microfacet_data(scene, kind)
               ? square(microfacet_roughness(kind, &lobe->as.microfacet))
               : 1.0f;
}

#endif
