/* Tracing one ray to its end. */
#ifndef CLEAVE_KERNEL_BVH_TRACE_H
#define CLEAVE_KERNEL_BVH_TRACE_H

#include "kernel/bvh/walk.h"

REPEATED Hit trace_ray(const KernelScene *scene, const Ray *ray, bool shadow)
{
    return walk_whole(scene, ray, shadow);
}

INLINE Hit trace_closest(const KernelScene *scene, const Ray *ray)
{
    return trace_ray(scene, ray, false);
}

/* Any opaque hit if there is one; else the nearest that has ITEM_SEE_THROUGH; else a miss. */
INLINE Hit trace_shadow(const KernelScene *scene, const Ray *ray)
{
    return trace_ray(scene, ray, true);
}

#endif
