/* A ray's traversal of one mesh's own BVH. It knows only triangles, and so is far smaller than the
 * traversal of a scene, whose steps through nodes it shares. */
#ifndef CLEAVE_KERNEL_BVH_MESH_TRAVERSAL_H
#define CLEAVE_KERNEL_BVH_MESH_TRAVERSAL_H

#include "kernel/bvh/trace.h"

/* The mesh is the ray's `only_object`. Curves and points are rare here, and are traced to the end
 * at once. `stack` has TRAVERSAL_WORDS entries. */
INLINE Traversal mesh_traversal_begin(const KernelScene *scene, const Ray *ray, uint *stack)
{
    GLOBAL const ObjectData *object = &FETCH(scene, objects, ray->only_object);
    Ray local_ray = ray_from(ray->origin, ray->direction, ray->t_max, 0, ray->time);
    if (object_is_instanced(scene, ray->only_object)) {
        const Affine to_object = object_to_local(scene, ray->only_object, ray->time);
        local_ray.origin = affine_point(to_object, ray->origin);
        local_ray.direction = affine_direction(to_object, ray->direction);
    }
    Traversal traversal = traversal_begin(scene, &local_ray, stack);
    const bool is_mesh = (object->flags & OBJECT_KIND) == PRIMITIVE_TRIANGLE;
    const bool is_usable = is_mesh && is_traceable(&local_ray);
    if (HAS(scene, FEATURE_SUBSURFACE_CURVES) && !is_mesh) {
        traversal.hit = trace_closest(scene, ray);
        traversal.t_max = traversal.hit.t;
    }
    traversal.next = is_usable ? object->bvh_root : TRAVERSAL_DONE;
    return traversal;
}

INLINE void mesh_traverse_triangle(const KernelScene *scene, const Ray *ray, Traversal *traversal)
{
    const BvhPrimitive prim = FETCH(scene, bvh_primitives, traversal->next & ~BVH_LEAF);
    traversal->next++;
    if (prim.flags & PRIM_LAST) {
        traversal_pop(traversal);
    }
    Corners corners = {LOAD3(prim.a), LOAD3(prim.b), LOAD3(prim.c)};
    if (HAS(scene, FEATURE_VERTEX_MOTION) && (prim.flags & PRIM_MOTION)) {
        corners = triangle_stored(scene, ray->only_object, prim.primitive, ray->time);
    }
    const float3 found = intersect_triangle(traversal->origin, traversal->direction, corners);
    const bool nearer = found.x < traversal->t_max ||
                        (found.x == traversal->t_max && prim.primitive < traversal->hit.primitive);
    if (found.x > ray->t_min && nearer && prim.primitive != ray->source_primitive) {
        traversal->t_max = found.x;
        traversal->hit.u = found.y;
        traversal->hit.v = found.z;
        traversal->hit.primitive = prim.primitive;
        traversal->hit.flags = prim.flags;
    }
}

/* Up to `nodes` nodes, and then a triangle if it has come to one. */
INLINE void mesh_traversal_step(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                                int nodes)
{
#pragma unroll 1
    for (int i = 0; i < nodes && traversal_at_node(traversal); i++) {
        traverse_node(scene, ray, traversal, false);
    }
    if (!traversal_at_node(traversal) && traversal->next != TRAVERSAL_DONE) {
        mesh_traverse_triangle(scene, ray, traversal);
    }
}

INLINE Hit mesh_traversal_result(const Ray *ray, const Traversal *traversal)
{
    Hit hit = hit_miss(traversal->t_max);
    hit.u = traversal->hit.u;
    hit.v = traversal->hit.v;
    hit.primitive = traversal->hit.primitive;
    hit.flags = traversal->hit.flags;
    hit.object = ray->only_object;
    return hit;
}

INLINE Hit trace_mesh(const KernelScene *scene, const Ray *ray)
{
    uint stack[TRAVERSAL_WORDS];
    Traversal traversal = mesh_traversal_begin(scene, ray, stack);
    while (traversal.next != TRAVERSAL_DONE) {
        mesh_traversal_step(scene, ray, &traversal, BVH_STACK_SIZE);
    }
    return mesh_traversal_result(ray, &traversal);
}

#endif
