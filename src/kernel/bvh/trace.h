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

/* Up to `room` of the surfaces along a ray, in no order, from one traversal. Gives their count. */
INLINE uint trace_all(const KernelScene *scene, const Ray *ray, Hit *hits, uint room)
{
    uint stack[BVH_STACK_SIZE];
    Traversal traversal = traversal_begin(scene, ray, stack);
    uint count = 0;
    while (traversal.next != TRAVERSAL_DONE && count < room) {
        traversal_step(scene, ray, &traversal, false, 0);
        if (traversal.hit.primitive == NONE) {
            continue;
        }
        bool is_new = true; /* A spatial split puts one primitive in several leaves. */
        for (uint i = 0; i < count; i++) {
            is_new &= hits[i].primitive != traversal.hit.primitive;
        }
        if (is_new) {
            hits[count++] = traversal.hit;
        }
        traversal.hit = hit_miss(ray->t_max);
        traversal.t_max = ray->t_max;
    }
    return count;
}

#endif
