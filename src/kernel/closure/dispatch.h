/* Evaluation and sampling of one lobe of any type. */
#ifndef CLEAVE_KERNEL_CLOSURE_DISPATCH_H
#define CLEAVE_KERNEL_CLOSURE_DISPATCH_H

#include "kernel/closure/ashikhmin_shirley.h"
#include "kernel/closure/diffuse.h"
#include "kernel/closure/hair_chiang.h"
#include "kernel/closure/hair_huang.h"
#include "kernel/closure/sheen.h"
#include "kernel/closure/toon.h"

#define LOBE_IS(scene, kind, feature, type) (HAS(scene, feature) && lobe_type(kind) == (type))

INLINE bool is_microfacet(const KernelScene *scene, uint kind)
{
    return lobe_type(kind) == LOBE_GGX || is_beckmann(scene, kind);
}

INLINE bool is_phong(const KernelScene *scene, uint kind)
{
    return LOBE_IS(scene, kind, FEATURE_ASHIKHMIN_SHIRLEY, LOBE_ASHIKHMIN_SHIRLEY);
}

INLINE bool has_facets(const KernelScene *scene, uint kind)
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

/* Whether the integrator moves the path itself. */
INLINE bool is_transport(const KernelScene *scene, uint kind)
{
    return LOBE_IS(scene, kind, FEATURE_SUBSURFACE, LOBE_SUBSURFACE) ||
           LOBE_IS(scene, kind, FEATURE_RAY_PORTAL, LOBE_RAY_PORTAL);
}

INLINE float3 flip_if_asked(const Lobe *lobe, float3 direction)
{
    return lobe->kind & LOBE_FLIPPED ? -mirror(direction, LOAD3(lobe->normal)) : direction;
}

/* The lobe must be LOBE_BROAD. */
INLINE LobeValue lobe_evaluate(const KernelScene *scene, const ShadePoint *point, const Lobe *lobe,
                               float3 towards)
{
    const uint kind = facet_kind(scene, lobe->kind);
    const float3 view = point->view;
    const float3 direction = flip_if_asked(lobe, towards);
    if (is_microfacet(scene, kind)) {
        return microfacet_evaluate(scene, kind, lobe, view, direction);
    }
    if (LOBE_IS(scene, kind, FEATURE_ROUGH_DIFFUSE, LOBE_OREN_NAYAR)) {
        return oren_nayar_evaluate(lobe, view, direction);
    }
    if (LOBE_IS(scene, kind, FEATURE_SHEEN, LOBE_SHEEN)) {
        return sheen_evaluate(lobe, direction);
    }
    if (LOBE_IS(scene, kind, FEATURE_SHEEN, LOBE_VELVET)) {
        return velvet_evaluate(lobe, view, direction);
    }
    if (LOBE_IS(scene, kind, FEATURE_TOON, LOBE_TOON)) {
        return toon_evaluate(lobe, view, direction);
    }
    if (is_phong(scene, kind)) {
        const Frame frame = facet_frame(kind, lobe);
        return ashikhmin_shirley_evaluate(facet_alpha(kind, &lobe->as.facets),
                                          frame_to_local(frame, view),
                                          frame_to_local(frame, direction));
    }
    if (is_principled_hair(scene, kind)) {
        return lobe_type(kind) == LOBE_CHIANG_HAIR
                   ? chiang_evaluate(lobe, view, direction)
                   : huang_evaluate(scene_tables(scene), lobe, view, direction);
    }
    if (is_hair(scene, kind)) {
        return simple_hair_evaluate(lobe, view, direction);
    }
    return lambert_evaluate(LOAD3(lobe->normal), direction);
}

/* Samples the lobe as if it were not LOBE_FLIPPED. */
INLINE LobeSample lobe_sample_unflipped(const KernelScene *scene, const ShadePoint *point,
                                        const Lobe *lobe, float3 random)
{
    const uint kind = facet_kind(scene, lobe->kind);
    const Frame frame = facet_frame(kind, lobe);
    const uint diffuse = RAY_DIFFUSE | RAY_REFLECT;
    if (is_microfacet(scene, kind)) {
        return microfacet_sample(scene, kind, lobe, frame, point->view, random);
    }
    if (is_phong(scene, kind)) {
        return ashikhmin_shirley_sample(kind, lobe, frame, point->view, random.xy);
    }
    if (is_principled_hair(scene, kind)) {
        return lobe_type(kind) == LOBE_CHIANG_HAIR
                   ? chiang_sample(lobe, point->view, random)
                   : huang_sample(scene_tables(scene), lobe, point->view, random);
    }
    if (is_hair(scene, kind)) {
        return simple_hair_sample(lobe, point->view, random.xy);
    }
    if (LOBE_IS(scene, kind, FEATURE_TOON, LOBE_TOON)) {
        const float3 direction = frame_to_world(frame_around(toon_axis(lobe, point->view)),
                                                warp_cap(random.xy, toon_height(lobe)));
        const uint flags = kind & LOBE_DIFFUSE ? diffuse : RAY_GLOSSY | RAY_REFLECT;
        return lobe_sample_towards(direction, dot(direction, frame.z) > 0.0f ? flags : 0);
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
        sample.direction = flip_if_asked(lobe, sample.direction);
        sample.ray_flags ^= RAY_REFLECT | RAY_TRANSMIT;
    }
    /* Lengths must not drift over a path's bounces. */
    sample.direction = unit(sample.direction);
    return sample;
}

/* The width of the lobe as a GGX alpha: 0 for a mirror, 1 for diffuse. */
INLINE float lobe_alpha(const KernelScene *scene, const Lobe *lobe)
{
    const uint kind = facet_kind(scene, lobe->kind);
    return has_facets(scene, kind) ? square(facet_roughness(kind, &lobe->as.facets)) : 1.0f;
}

#endif
