/* What a ray keeps between the steps of its traversal, and its stack. */
#ifndef CLEAVE_KERNEL_BVH_TRAVERSAL_STATE_H
#define CLEAVE_KERNEL_BVH_TRAVERSAL_STATE_H

#include "kernel/ray.h"

/* What `next` can be besides a node or a leaf's primitive. */
#define TRAVERSAL_DONE NONE
#define TRAVERSAL_LEAVE_INSTANCE (NONE - 1)

enum {
    MAX_CROSSINGS = 16, /* Cut-outs that one traversal can pass through. */
    /* The stack, a CPU's room to write past its top, the distances of the crossings, and a hit
     * that has been put off. */
    FIRST_CROSSING = BVH_STACK_SIZE + 1 + BVH_WIDTH,
    DEFERRED_HIT = FIRST_CROSSING + MAX_CROSSINGS,
    TRAVERSAL_WORDS = DEFERRED_HIT + 6
};

typedef struct Traversal {
    float3 origin, direction, inverse; /* In the space of the BVH being traversed. */
    float t_max;
    uint next;
    uint instance; /* The object whose BVH this is, or NONE. */
    uint *stack;   /* TRAVERSAL_WORDS entries; apart, so that the rest can stay in registers. */
    uint depth;
    /* Of a shadow ray: -log2 of what its cut-outs let by, or NONE once it needs a shader. */
    uint optical_depth;
    bool has_deferred_hit;
    Hit hit;
} Traversal;

INLINE float safe_reciprocal(float x)
{
    return fast_divide(1.0f, copysign(fmax(fabs(x), 1e-18f), x));
}

INLINE void traversal_set_ray(Traversal *traversal, float3 origin, float3 direction)
{
    traversal->origin = origin;
    traversal->direction = direction;
    traversal->inverse = vec3(safe_reciprocal(direction.x), safe_reciprocal(direction.y),
                              safe_reciprocal(direction.z));
}

/* A ray of NaNs would pass every box test and visit the whole BVH. One that ends at -0 would visit
 * an octant of it on a GPU, which compares distances as integers. */
INLINE bool is_traceable(const Ray *ray)
{
    return is_finite(sum3(ray->origin + ray->direction)) && ray->t_max > ray->t_min;
}

INLINE Traversal traversal_begin(const KernelScene *scene, const Ray *ray, uint *stack)
{
    Traversal traversal;
    traversal_set_ray(&traversal, ray->origin, ray->direction);
    traversal.t_max = ray->t_max;
    traversal.next = is_traceable(ray) ? ray_bvh_root(scene, ray) : TRAVERSAL_DONE;
    traversal.instance = NONE;
    traversal.stack = stack;
    traversal.depth = 0;
    traversal.optical_depth = 0;
    traversal.has_deferred_hit = false;
    traversal.hit = hit_miss(ray->t_max);
    return traversal;
}

INLINE void traversal_push(Traversal *traversal, uint entry)
{
    traversal->stack[traversal->depth++] = entry;
}

/* A CPU would rather store for nothing than guess at a branch. */
INLINE void traversal_push_if(Traversal *traversal, uint entry, bool wanted)
{
    if (IS_NATIVE || wanted) {
        traversal->stack[traversal->depth] = entry;
        traversal->depth += wanted;
    }
}

INLINE void traversal_pop(Traversal *traversal)
{
    traversal->next = traversal->depth ? traversal->stack[--traversal->depth] : TRAVERSAL_DONE;
}

INLINE bool traversal_at_node(const Traversal *traversal)
{
    return !(traversal->next & BVH_LEAF);
}

#endif
