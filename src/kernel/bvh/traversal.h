/* A ray's traversal of the 4-wide BVH, one step at a time, so that a GPU thread can stop between
 * steps and take another ray. */
#ifndef CLEAVE_KERNEL_BVH_TRAVERSAL_H
#define CLEAVE_KERNEL_BVH_TRAVERSAL_H

#include "kernel/bvh/curve.h"
#include "kernel/bvh/hits.h"
#include "kernel/bvh/node.h"

enum { NODES_PER_STEP = 2 };

/* What is costly and rare, so that a GPU's lanes put it off for a few steps and then do it
 * together. A ray waits at a curve, but goes on past one cut-out. */
enum { DEFER_CURVES = 1, DEFER_CUTOUTS = 2 };

INLINE void traversal_enter_instance(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                                     uint object, uint root)
{
    const Affine to_object = object_to_local(scene, object, ray->time);
    traversal_push(traversal, traversal->next);
    traversal_push(traversal, TRAVERSAL_LEAVE_INSTANCE);
    traversal_set_ray(traversal, affine_point(to_object, ray->origin),
                      affine_direction(to_object, ray->direction));
    traversal->instance = object;
    traversal->next = root;
    traversal->hit.instances++;
}

INLINE void traversal_leave_instance(const Ray *ray, Traversal *traversal)
{
    traversal_set_ray(traversal, ray->origin, ray->direction);
    traversal->instance = NONE;
    traversal_pop(traversal);
}

ALWAYS_INLINE float3 intersect_primitive(const KernelScene *scene, const Ray *ray,
                                         const Traversal *traversal, const BvhPrimitive *prim,
                                         uint object)
{
    const uint kind = (prim->flags >> PRIM_KIND_SHIFT) & OBJECT_KIND;
    if (HAS(scene, FEATURE_CURVES) && kind == PRIMITIVE_CURVE) {
        return intersect_curve(scene, ray, traversal->origin, traversal->direction, prim, object);
    }
    if (HAS(scene, FEATURE_POINTS) && kind == PRIMITIVE_POINT) {
        const float4 ball = vertex_at(
            scene, object, FETCH(scene, primitives, prim->primitive).vertex[0], ray->time);
        return vec3(intersect_sphere(traversal->direction, ball.xyz - traversal->origin, ball.w), 0,
                    0);
    }
    Corners corners = {LOAD3(prim->a), LOAD3(prim->b), LOAD3(prim->c)};
    if (HAS(scene, FEATURE_VERTEX_MOTION) && (prim->flags & PRIM_MOTION)) {
        corners = triangle_stored(scene, object, prim->primitive, ray->time);
    }
    return intersect_triangle(traversal->origin, traversal->direction, corners);
}

/* Takes one primitive of a leaf. */
ALWAYS_INLINE void traverse_primitive(const KernelScene *scene, const Ray *ray,
                                      Traversal *traversal, bool shadow, bool defer_cutouts)
{
    const bool instancing = HAS(scene, FEATURE_INSTANCES);
    const uint place = traversal->next;
    const uint depth = traversal->depth;
    const BvhPrimitive prim = FETCH(scene, bvh_primitives, place & ~BVH_LEAF);
    traversal->next++;
    if (prim.flags & PRIM_LAST) {
        traversal_pop(traversal);
    }
    const bool inside = instancing && traversal->instance != NONE;
    const uint object = inside ? traversal->instance : prim.object;
    if (!inside && !object_visible_to_ray(scene, ray, object, prim.flags)) {
        return;
    }
    if (instancing && ((prim.flags >> PRIM_KIND_SHIFT) & OBJECT_KIND) == PRIMITIVE_INSTANCE) {
        traversal_enter_instance(scene, ray, traversal, object, prim.primitive);
        return;
    }
    const float3 found = intersect_primitive(scene, ray, traversal, &prim, object);
    if (traversal_test_hit(scene, ray, traversal, &prim, found, shadow, defer_cutouts)) {
        traversal->hit.tests++;
    } else {
        traversal->next = place;
        traversal->depth = depth;
    }
}

/* Whether the next primitive needs the test of a whole segment, which costs as much as several
 * steps.
 */
INLINE bool traversal_at_near_curve(const KernelScene *scene, const Traversal *traversal)
{
    if (!HAS(scene, FEATURE_WHOLE_SEGMENTS) || traversal->next == TRAVERSAL_LEAVE_INSTANCE) {
        return false;
    }
    const BvhPrimitive prim = FETCH(scene, bvh_primitives, traversal->next & ~BVH_LEAF);
    return ((prim.flags >> PRIM_KIND_SHIFT) & OBJECT_KIND) == PRIMITIVE_CURVE &&
           is_whole_segment(scene, &prim) &&
           ray_near_curve(scene, traversal->origin, traversal->direction, &prim);
}

/* Rays meet about two nodes for each primitive, so this keeps most of a GPU's lanes busy. */
INLINE void traversal_step(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                           bool shadow, uint deferred)
{
    for (int i = 0; (IS_NATIVE || i < NODES_PER_STEP) && traversal_at_node(traversal); i++) {
        traverse_node(scene, ray, traversal, shadow);
    }
    if (HAS(scene, FEATURE_INSTANCES) && traversal->next == TRAVERSAL_LEAVE_INSTANCE) {
        traversal_leave_instance(ray, traversal);
    }
    if (!traversal_at_node(traversal) && traversal->next < TRAVERSAL_LEAVE_INSTANCE &&
        !((deferred & DEFER_CURVES) && traversal_at_near_curve(scene, traversal))) {
        traverse_primitive(scene, ray, traversal, shadow, deferred & DEFER_CUTOUTS);
    }
}

INLINE Hit traverse_bvh(const KernelScene *scene, const Ray *ray, bool shadow)
{
    uint stack[TRAVERSAL_WORDS];
    Traversal traversal = traversal_begin(scene, ray, stack);
    while (traversal.next != TRAVERSAL_DONE) {
        traversal_step(scene, ray, &traversal, shadow, 0);
    }
    return traversal_result(scene, &traversal, shadow);
}

#endif
