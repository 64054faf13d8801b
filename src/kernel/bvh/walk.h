/* A ray's walk through the 4-wide tree, one step at a time, so that a GPU thread can stop between
 * steps and take another ray. */
#ifndef CLEAVE_KERNEL_BVH_WALK_H
#define CLEAVE_KERNEL_BVH_WALK_H

#include "kernel/bvh/intersect.h"
#include "kernel/bvh/ray.h"

/* What `next` can be besides a node or a leaf's item. */
#define WALK_DONE NONE
#define WALK_LEAVE_INSTANCE (NONE - 1)

/* Covers the rounding of a far node's offset (Ize 2013). */
#define BOX_MARGIN 1.000001f

enum { NODES_A_STEP = 2 };

typedef struct Walk {
    float3 origin, direction, inverse; /* In the space of the tree being walked. */
    float t_max;
    uint next;
    uint instance; /* The object whose tree this is, or NONE. */
    uint *stack;   /* BVH_STACK_SIZE entries; apart, so that the rest can stay in registers. */
    uint depth;
    Hit hit;
} Walk;

INLINE float inverse_slope(float x)
{
    return fast_divide(1.0f, copysign(fmax(fabs(x), 1e-18f), x));
}

INLINE void walk_aim(Walk *walk, float3 origin, float3 direction)
{
    walk->origin = origin;
    walk->direction = direction;
    walk->inverse =
        vec3(inverse_slope(direction.x), inverse_slope(direction.y), inverse_slope(direction.z));
}

INLINE Walk walk_begin(const KernelScene *scene, const Ray *ray, uint *stack)
{
    Walk walk;
    walk_aim(&walk, ray->origin, ray->direction);
    walk.t_max = ray->t_max;
    /* A ray of NaNs would pass every box test and visit the whole tree. */
    walk.next = is_finite(sum3(ray->origin + ray->direction)) ? scene->params->bvh_root : WALK_DONE;
    walk.instance = NONE;
    walk.stack = stack;
    walk.depth = 0;
    walk.hit = hit_nothing(ray->t_max);
    return walk;
}

INLINE void walk_push(Walk *walk, uint entry)
{
    walk->stack[walk->depth++] = entry;
}

/* A CPU would rather store for nothing than guess at a branch. */
INLINE void walk_push_if(Walk *walk, uint entry, bool wanted)
{
    if (IS_NATIVE || wanted) {
        walk->stack[walk->depth] = entry;
        walk->depth += wanted;
    }
}

INLINE void walk_pop(Walk *walk)
{
    walk->next = walk->depth ? walk->stack[--walk->depth] : WALK_DONE;
}

INLINE bool walk_at_node(const Walk *walk)
{
    return !(walk->next & BVH_LEAF);
}

/* Where the ray crosses one side of each of the four children. */
INLINE float4 side_distances(uint side, float slope, float offset)
{
    return biased_bytes(side) * slope + offset;
}

/* The distance at which a child is entered, ordered as an integer; NONE if it is missed. */
INLINE uint entry_key(float enter, float leave)
{
    return enter <= leave * BOX_MARGIN ? as_uint(enter) : NONE;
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

/* Goes to the nearest child that the ray enters, and stacks the others. */
INLINE void walk_node(const KernelScene *scene, const Ray *ray, Walk *walk)
{
    const BvhNode node = FETCH(scene, bvh_nodes, walk->next);
    const float3 slope = vec3(node.step_x, node.step_y, node.step_z) * walk->inverse;
    const float3 offset = (LOAD3(node.origin) - walk->origin) * walk->inverse - slope * BYTE_BIAS;
    const bool back_x = walk->inverse.x < 0.0f;
    const bool back_y = walk->inverse.y < 0.0f;
    const bool back_z = walk->inverse.z < 0.0f;
    const float4 enter =
        fmax(fmax(side_distances(back_x ? node.high_x : node.low_x, slope.x, offset.x),
                  side_distances(back_y ? node.high_y : node.low_y, slope.y, offset.y)),
             fmax(side_distances(back_z ? node.high_z : node.low_z, slope.z, offset.z),
                  (float4)ray->t_min));
    const float4 leave =
        fmin(fmin(side_distances(back_x ? node.low_x : node.high_x, slope.x, offset.x),
                  side_distances(back_y ? node.low_y : node.high_y, slope.y, offset.y)),
             fmin(side_distances(back_z ? node.low_z : node.high_z, slope.z, offset.z),
                  (float4)walk->t_max));
    uint key[BVH_WIDTH] = {entry_key(enter.x, leave.x), entry_key(enter.y, leave.y),
                           entry_key(enter.z, leave.z), entry_key(enter.w, leave.w)};
    uint child[BVH_WIDTH] = {node.child[0], node.child[1], node.child[2], node.child[3]};
    order_children(&key[0], &child[0], &key[1], &child[1]);
    order_children(&key[2], &child[2], &key[3], &child[3]);
    order_children(&key[0], &child[0], &key[2], &child[2]);
    order_children(&key[1], &child[1], &key[3], &child[3]);
    order_children(&key[1], &child[1], &key[2], &child[2]);
    walk_push_if(walk, child[3], key[3] != NONE);
    walk_push_if(walk, child[2], key[2] != NONE);
    walk_push_if(walk, child[1], key[1] != NONE);
    walk->next = child[0];
    if (key[0] == NONE) {
        walk_pop(walk);
    }
    walk->hit.steps++;
}

INLINE void walk_enter(const KernelScene *scene, const Ray *ray, Walk *walk, uint object, uint root)
{
    const Affine to_object = object_to_local(scene, object, ray->time);
    walk_push(walk, walk->next);
    walk_push(walk, WALK_LEAVE_INSTANCE);
    walk_aim(walk, affine_point(to_object, ray->origin),
             affine_direction(to_object, ray->direction));
    walk->instance = object;
    walk->next = root;
    walk->hit.instances++;
}

INLINE float3 intersect_curve(const KernelScene *scene, const Ray *ray, const Walk *walk,
                              const BvhItem *item, uint object)
{
    if (!ray_nears_strand(walk->origin, walk->direction, item)) {
        return NO_INTERSECTION;
    }
    /* As in Cycles, a ray that leaves a strand meets no part of it again. */
    const Primitive segment = FETCH(scene, primitives, item->primitive);
    if (object == ray->source_object &&
        segment.vertex[2] == FETCH(scene, primitives, ray->source_primitive).vertex[2]) {
        return NO_INTERSECTION;
    }
    return intersect_segment(walk->origin, walk->direction, ray->t_min,
                             segment_stored(scene, object, item->primitive, ray->time),
                             segment.vertex[1]);
}

ALWAYS_INLINE float3 intersect_item(const KernelScene *scene, const Ray *ray, const Walk *walk,
                                    const BvhItem *item, uint object)
{
    const uint kind = (item->flags >> ITEM_KIND_SHIFT) & OBJECT_KIND;
    if (HAS(scene, FEATURE_CURVES) && kind == PRIMITIVE_CURVE) {
        return intersect_curve(scene, ray, walk, item, object);
    }
    if (HAS(scene, FEATURE_POINTS) && kind == PRIMITIVE_POINT) {
        const float4 ball = vertex_at(
            scene, object, FETCH(scene, primitives, item->primitive).vertex[0], ray->time);
        return vec3(enter_ball(walk->direction, ball.xyz - walk->origin, ball.w), 0, 0);
    }
    Corners corners = {LOAD3(item->a), LOAD3(item->b), LOAD3(item->c)};
    if (HAS(scene, FEATURE_VERTEX_MOTION) && (item->flags & ITEM_MOVES)) {
        corners = triangle_stored(scene, object, item->primitive, ray->time);
    }
    return intersect_triangle(walk->origin, walk->direction, corners);
}

/* A shadow ray ends at anything opaque. Until then it keeps its length, and remembers the nearest
 * surface that it may see through. */
INLINE void walk_record(const KernelScene *scene, Walk *walk, const BvhItem *item, uint object,
                        float3 found, bool shadow)
{
    const bool blocks =
        shadow && !(HAS(scene, FEATURE_SEE_THROUGH) && (item->flags & ITEM_SEE_THROUGH));
    if (blocks) {
        walk->next = WALK_DONE;
    }
    if (!shadow) {
        walk->t_max = found.x;
    }
    if (blocks || !shadow || found.x < walk->hit.t) {
        walk->hit.t = found.x;
        walk->hit.u = found.y;
        walk->hit.v = found.z;
        walk->hit.primitive = item->primitive;
        walk->hit.object = object;
        walk->hit.flags = item->flags;
    }
}

/* Keeps what a test has `found`, if it is the best so far. */
INLINE void walk_offer(const KernelScene *scene, const Ray *ray, Walk *walk, const BvhItem *item,
                       float3 found, bool shadow)
{
    const bool inside = HAS(scene, FEATURE_INSTANCES) && walk->instance != NONE;
    const uint object = inside ? walk->instance : item->object;
    const bool is_source =
        item->primitive == ray->source_primitive && (!inside || object == ray->source_object);
    /* Ties go by number, so that the picture does not depend on the shape of the tree. */
    const bool nearer =
        found.x < walk->t_max || (found.x == walk->t_max && item->primitive < walk->hit.primitive);
    if (found.x > ray->t_min && nearer && !is_source) {
        walk_record(scene, walk, item, object, found, shadow);
    }
}

/* Takes one item of a leaf. */
ALWAYS_INLINE void walk_item(const KernelScene *scene, const Ray *ray, Walk *walk, bool shadow)
{
    const bool instancing = HAS(scene, FEATURE_INSTANCES);
    if (instancing && walk->next == WALK_LEAVE_INSTANCE) {
        walk_aim(walk, ray->origin, ray->direction);
        walk->instance = NONE;
        walk_pop(walk);
        return;
    }
    const BvhItem item = FETCH(scene, bvh_items, walk->next & ~BVH_LEAF);
    walk->next++;
    if (item.flags & ITEM_LAST) {
        walk_pop(walk);
    }
    const bool inside = instancing && walk->instance != NONE;
    const uint object = inside ? walk->instance : item.object;
    if (!inside && !ray_sees(scene, ray, object, item.flags)) {
        return;
    }
    if (instancing && ((item.flags >> ITEM_KIND_SHIFT) & OBJECT_KIND) == PRIMITIVE_INSTANCE) {
        walk_enter(scene, ray, walk, object, item.primitive);
        return;
    }
    walk->hit.tests++;
    walk_offer(scene, ray, walk, &item, intersect_item(scene, ray, walk, &item, object), shadow);
}

/* Whether the next item needs the full test of a strand, which costs as much as several steps. */
INLINE bool walk_at_near_strand(const KernelScene *scene, const Walk *walk)
{
    if (!HAS(scene, FEATURE_CURVES) || walk->next == WALK_LEAVE_INSTANCE) {
        return false;
    }
    const BvhItem item = FETCH(scene, bvh_items, walk->next & ~BVH_LEAF);
    return ((item.flags >> ITEM_KIND_SHIFT) & OBJECT_KIND) == PRIMITIVE_CURVE &&
           ray_nears_strand(walk->origin, walk->direction, &item);
}

/* Rays meet about two nodes for each item, so this keeps most of a GPU's lanes busy. They can
 * put strands off for a few steps, and then test them together. */
INLINE void walk_step(const KernelScene *scene, const Ray *ray, Walk *walk, bool shadow,
                      bool strands_wait)
{
    for (int i = 0; (IS_NATIVE || i < NODES_A_STEP) && walk_at_node(walk); i++) {
        walk_node(scene, ray, walk);
    }
    if (!walk_at_node(walk) && walk->next != WALK_DONE &&
        !(strands_wait && walk_at_near_strand(scene, walk))) {
        walk_item(scene, ray, walk, shadow);
    }
}

INLINE Hit walk_whole(const KernelScene *scene, const Ray *ray, bool shadow)
{
    uint stack[BVH_STACK_SIZE];
    Walk walk = walk_begin(scene, ray, stack);
    while (walk.next != WALK_DONE) {
        walk_step(scene, ray, &walk, shadow, false);
    }
    return walk.hit;
}

#endif
