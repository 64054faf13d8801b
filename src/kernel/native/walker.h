/* One ray of a stream. */
#ifndef CLEAVE_KERNEL_NATIVE_WALKER_H
#define CLEAVE_KERNEL_NATIVE_WALKER_H

#include "kernel/bvh/walk.h"
#include "kernel/native/lanes.h"

#include <stddef.h>

typedef struct Walker {
    float4 origin, inverse; /* The walk's, with the ray's t_min and the walk's t_max. */
    Walk walk;
    const Ray *ray;
    Hit *result;
    /* The lowest entry is WALK_DONE, and a node's children are all written, entered or not. */
    uint stack[1 + BVH_STACK_SIZE + BVH_WIDTH];
} Walker;

ALWAYS_INLINE void copy_aim(Walker *walker)
{
    const Walk *walk = &walker->walk;
    walker->origin = vec4(walk->origin.x, walk->origin.y, walk->origin.z, walker->ray->t_min);
    walker->inverse = vec4(walk->inverse.x, walk->inverse.y, walk->inverse.z, walk->t_max);
}

#endif
