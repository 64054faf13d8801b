/* What tracing alone says of a shadow ray. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SHADOW_RESULT_H
#define CLEAVE_KERNEL_INTEGRATOR_SHADOW_RESULT_H

#include "kernel/ray.h"

enum { SHADOW_BLOCKED, SHADOW_CLEAR, SHADOW_NEEDS_SHADERS };

/* `hit` is what trace_shadow gave. */
INLINE uint shadow_result(const KernelScene *scene, uint ray_flags, Hit hit)
{
    if (hit.primitive == NONE) {
        return ray_flags & PATH_SHADED_SHADOW ? SHADOW_NEEDS_SHADERS : SHADOW_CLEAR;
    }
    return HAS(scene, FEATURE_TRANSPARENT_SHADOWS) && (hit.flags & PRIM_TRANSPARENT_SHADOW)
               ? SHADOW_NEEDS_SHADERS
               : SHADOW_BLOCKED;
}

#endif
