/* What tracing alone says of a shadow ray. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_VERDICT_H
#define CLEAVE_KERNEL_INTEGRATOR_VERDICT_H

#include "kernel/bvh/ray.h"

enum { SHADOW_BLOCKED, SHADOW_CLEAR, SHADOW_NEEDS_SHADERS };

/* `hit` is what trace_shadow gave. */
INLINE uint shadow_verdict(const KernelScene *scene, uint ray_flags, Hit hit)
{
    if (hit.primitive == NONE) {
        return ray_flags & PATH_SHADED_SHADOW ? SHADOW_NEEDS_SHADERS : SHADOW_CLEAR;
    }
    return HAS(scene, FEATURE_SEE_THROUGH) && (hit.flags & ITEM_SEE_THROUGH) ? SHADOW_NEEDS_SHADERS
                                                                             : SHADOW_BLOCKED;
}

#endif
