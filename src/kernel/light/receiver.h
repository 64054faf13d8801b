/* Describes a shading point to the light tree. */
#ifndef CLEAVE_KERNEL_LIGHT_RECEIVER_H
#define CLEAVE_KERNEL_LIGHT_RECEIVER_H

#include "kernel/light/tree.h"
#include "kernel/light/world.h"
#include "kernel/state/path.h"

INLINE LightReceiver receiver_at(const KernelScene *scene, float3 position, float3 normal,
                                 bool every_side, uint region)
{
    const bool guided = scene->params->world.region_depth && scene->params->lights.count > 1;
    const LightReceiver receiver = {
        .position = position,
        .normal = normal * (every_side ? 0.0f : 1.0f),
        .openness = guided ? world_guide(scene, region)[GUIDE_CELLS].share[REGION_OPENNESS] : 1.0f};
    return receiver;
}

INLINE LightReceiver receiver_with_gloss(const KernelScene *scene, LightReceiver receiver,
                                         PackedGloss packed)
{
    if (HAS(scene, FEATURE_MANY_LIGHTS) && packed.share > 0.0f) {
        const float3 normal = unpack_normal(packed.normal);
        const float3 wo = unpack_normal(packed.wo);
        const Frame frame = frame_with_tangent(normal, orthonormalize(wo, normal));
        const Gloss gloss = {frame, dot(wo, frame.x), fmax(dot(wo, normal), 0.02f),
                             square(packed.alpha), packed.share};
        receiver.gloss = gloss;
    }
    return receiver;
}

/* The point for which the path last chose a light. */
INLINE LightReceiver path_receiver(const KernelScene *scene, const Path *path)
{
    LightReceiver receiver = receiver_at(scene, path->ray.origin, unpack_normal(path->normal),
                                         path->ray.flags & PATH_MIS_TWO_SIDED, path->region);
    receiver.normal *= path->normal == NONE ? 0.0f : 1.0f;
    receiver.takes_any = HAS(scene, FEATURE_CURVES | FEATURE_SUBSURFACE) && path->normal == NONE;
    return receiver_with_gloss(scene, receiver, path->gloss);
}

#endif
