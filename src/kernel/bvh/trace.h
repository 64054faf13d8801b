/* Tracing one ray to its end. */
#ifndef CLEAVE_KERNEL_BVH_TRACE_H
#define CLEAVE_KERNEL_BVH_TRACE_H

#include "kernel/bvh/traversal.h"

MAYBE_INLINE Hit trace_ray(const KernelScene *scene, const Ray *ray, bool shadow)
{
    return traverse_bvh(scene, ray, shadow);
}

INLINE Hit trace_closest(const KernelScene *scene, const Ray *ray)
{
    return trace_ray(scene, ray, false);
}

/* Any opaque hit if there is one; else the nearest that has PRIM_TRANSPARENT_SHADOW; else a miss.
 */
INLINE Hit trace_shadow(const KernelScene *scene, const Ray *ray)
{
    return trace_ray(scene, ray, true);
}

#endif
