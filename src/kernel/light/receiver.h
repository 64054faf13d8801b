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
        position, normal * (every_side ? 0.0f : 1.0f),
        guided ? world_guide(scene, region)[GUIDE_CELLS].share[REGION_OPENNESS] : 1.0f};
    return receiver;
}

/* The point for which the path last chose a light. */
INLINE LightReceiver path_receiver(const KernelScene *scene, const Path *path)
{
    return receiver_at(scene, path->ray.origin, unpack_normal(path->normal),
                       path->ray.flags & PATH_MIS_TWO_SIDED, path->region);
}

#endif
