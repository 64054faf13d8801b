/* One step of a traversal: a ray against the four boxes of a node. */
#ifndef CLEAVE_KERNEL_BVH_NODE_H
#define CLEAVE_KERNEL_BVH_NODE_H

#include "kernel/bvh/traversal_state.h"

/* Covers the rounding of a far node's offset (Ize 2013). */
#define BOX_MARGIN 1.000001f

/* Where the ray crosses one side of each of the four children. */
INLINE float4 slab_distances(uint side, float slope, float offset)
{
    return biased_bytes(side) * slope + offset;
}

INLINE bool enters_box(float enter, float leave)
{
    return enter <= leave * BOX_MARGIN;
}

/* Children are visited in the order in which the ray leaves them, and then enters them. Entries
 * alone are equal for all the boxes round the ray's origin, and cost foliage a tenth more steps. */
#define CHILD_DISTANCE(enter, leave) ((leave)*256.0f + (enter))

/* Ordered as an integer; NONE if the child is missed. */
INLINE uint child_key(float enter, float leave)
{
    return enters_box(enter, leave) ? as_uint(CHILD_DISTANCE(enter, leave)) : NONE;
}

INLINE void order_children(uint *near_key, uint *near_child, uint *far_key, uint *far_child)
{
    const bool swap = *far_key < *near_key;
    const uint key = *near_key;
    const uint child = *near_child;
    *near_key = min(key, *far_key);
    *far_key = max(key, *far_key);
    *near_child = swap ? *far_child : child;
    *far_child = swap ? child : *far_child;
}

/* The bits of floats that are not negative sort as integers, which GPUs can compare three at a
 * time. Where the result would be negative, some negative value will do. */
INLINE float4 latest_of(float4 x, float4 y, float4 z, float limit)
{
#if IS_NATIVE
    return fmax(fmax(x, y), fmax(z, (float4)limit));
#else
    return as_float4(max(max(max(as_int4(x), as_int4(y)), as_int4(z)), (int4)as_int(limit)));
#endif
}

INLINE float4 earliest_of(float4 x, float4 y, float4 z, float limit)
{
#if IS_NATIVE
    return fmin(fmin(x, y), fmin(z, (float4)limit));
#else
    return as_float4(min(min(min(as_int4(x), as_int4(y)), as_int4(z)), (int4)as_int(limit)));
#endif
}

/* Goes to the nearest child that the ray enters, and stacks the others. */
INLINE void visit_nearest_first(Traversal *traversal, uint key[BVH_WIDTH], uint child[BVH_WIDTH])
{
    order_children(&key[0], &child[0], &key[1], &child[1]);
    order_children(&key[2], &child[2], &key[3], &child[3]);
    order_children(&key[0], &child[0], &key[2], &child[2]);
    order_children(&key[1], &child[1], &key[3], &child[3]);
    order_children(&key[1], &child[1], &key[2], &child[2]);
    traversal_push_if(traversal, child[3], key[3] != NONE);
    traversal_push_if(traversal, child[2], key[2] != NONE);
    traversal_push_if(traversal, child[1], key[1] != NONE);
    traversal->next = child[0];
    if (key[0] == NONE) {
        traversal_pop(traversal);
    }
}

INLINE void visit_as_stored(Traversal *traversal, float4 enter, float4 leave,
                            const uint child[BVH_WIDTH])
{
    const bool enters[BVH_WIDTH] = {enters_box(enter.x, leave.x), enters_box(enter.y, leave.y),
                                    enters_box(enter.z, leave.z), enters_box(enter.w, leave.w)};
    uint next = child[BVH_WIDTH - 1];
    bool has_next = enters[BVH_WIDTH - 1];
#pragma unroll
    for (int i = BVH_WIDTH - 2; i >= 0; i--) {
        traversal_push_if(traversal, next, has_next && enters[i]);
        next = enters[i] ? child[i] : next;
        has_next |= enters[i];
    }
    traversal->next = next;
    if (!has_next) {
        traversal_pop(traversal);
    }
}

/* Any blocker ends a shadow ray, so it takes the children as they are stored: the smallest first.
 */
INLINE void traverse_node(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                          bool shadow)
{
    const BvhNode node = FETCH(scene, bvh_nodes, traversal->next);
    const float3 slope = vec3(node.step_x, node.step_y, node.step_z) * traversal->inverse;
    const float3 offset =
        (LOAD3(node.origin) - traversal->origin) * traversal->inverse - slope * BYTE_BIAS;
    const bool back_x = traversal->inverse.x < 0.0f;
    const bool back_y = traversal->inverse.y < 0.0f;
    const bool back_z = traversal->inverse.z < 0.0f;
    const float4 enter =
        latest_of(slab_distances(back_x ? node.high_x : node.low_x, slope.x, offset.x),
                  slab_distances(back_y ? node.high_y : node.low_y, slope.y, offset.y),
                  slab_distances(back_z ? node.high_z : node.low_z, slope.z, offset.z), ray->t_min);
    const float4 leave = earliest_of(
        slab_distances(back_x ? node.low_x : node.high_x, slope.x, offset.x),
        slab_distances(back_y ? node.low_y : node.high_y, slope.y, offset.y),
        slab_distances(back_z ? node.low_z : node.high_z, slope.z, offset.z), traversal->t_max);
    uint child[BVH_WIDTH] = {node.child[0], node.child[1], node.child[2], node.child[3]};
    if (shadow) {
        visit_as_stored(traversal, enter, leave, child);
    } else {
        uint key[BVH_WIDTH] = {child_key(enter.x, leave.x), child_key(enter.y, leave.y),
                               child_key(enter.z, leave.z), child_key(enter.w, leave.w)};
        visit_nearest_first(traversal, key, child);
    }
    traversal->hit.steps++;
}

#endif
