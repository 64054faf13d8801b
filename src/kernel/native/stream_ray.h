/* One ray of a stream. */
#ifndef CLEAVE_KERNEL_NATIVE_STREAM_RAY_H
#define CLEAVE_KERNEL_NATIVE_STREAM_RAY_H

#include "kernel/bvh/traversal.h"
#include "kernel/platform/native_lanes.h"

#include <stddef.h>

enum { STREAM_RAYS = 64 };

typedef struct StreamRay {
    float4 origin, inverse; /* The traversal's, with the ray's t_min and the traversal's t_max. */
    Traversal traversal;
    const Ray *ray;
    Hit *result;
    /* The lowest entry is TRAVERSAL_DONE, and a node's children are all written, entered or not. */
    uint stack[TRAVERSAL_WORDS];
} StreamRay;

ALWAYS_INLINE void copy_traversal_ray(StreamRay *lane)
{
    const Traversal *traversal = &lane->traversal;
    lane->origin =
        vec4(traversal->origin.x, traversal->origin.y, traversal->origin.z, lane->ray->t_min);
    lane->inverse =
        vec4(traversal->inverse.x, traversal->inverse.y, traversal->inverse.z, traversal->t_max);
}

#endif
