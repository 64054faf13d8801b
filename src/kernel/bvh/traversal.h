/* A ray's traversal of the 4-wide BVH, one step at a time, so that a GPU thread can stop between
 * steps and take another ray. */
#ifndef CLEAVE_KERNEL_BVH_TRAVERSAL_H
#define CLEAVE_KERNEL_BVH_TRAVERSAL_H

#include "kernel/bvh/curve.h"
#include "kernel/bvh/cutout.h"
#include "kernel/ray.h"

/* What `next` can be besides a node or a leaf's primitive. */
#define TRAVERSAL_DONE NONE
#define TRAVERSAL_LEAVE_INSTANCE (NONE - 1)

/* Covers the rounding of a far node's offset (Ize 2013). */
#define BOX_MARGIN 1.000001f

enum {
    NODES_PER_STEP = 2,
    MAX_CROSSINGS = 16, /* Cut-outs that one traversal can pass through. */
    /* The stack, a CPU's room to write past its top, and the distances of the crossings. */
    FIRST_CROSSING = BVH_STACK_SIZE + 1 + BVH_WIDTH,
    TRAVERSAL_WORDS = FIRST_CROSSING + MAX_CROSSINGS
};

/* Optical depth is summed in fixed point, so that the order of the hits does not matter. */
#define OPTICAL_DEPTH_ONE 0x1p22f
#define MIN_TRANSPARENCY 0x1p-30f

typedef struct Traversal {
    float3 origin, direction, inverse; /* In the space of the BVH being traversed. */
    float t_max;
    uint next;
    uint instance; /* The object whose BVH this is, or NONE. */
    uint *stack;   /* TRAVERSAL_WORDS entries; apart, so that the rest can stay in registers. */
    uint depth;
    /* Of a shadow ray: -log2 of what its cut-outs let by, or NONE once it needs a shader. */
    uint optical_depth;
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

INLINE Traversal traversal_begin(const KernelScene *scene, const Ray *ray, uint *stack)
{
    Traversal traversal;
    traversal_set_ray(&traversal, ray->origin, ray->direction);
    traversal.t_max = ray->t_max;
    /* A ray of NaNs would pass every box test and visit the whole BVH. */
    traversal.next =
        is_finite(sum3(ray->origin + ray->direction)) ? ray_bvh_root(scene, ray) : TRAVERSAL_DONE;
    traversal.instance = NONE;
    traversal.stack = stack;
    traversal.depth = 0;
    traversal.optical_depth = 0;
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

/* Where the ray crosses one side of each of the four children. */
INLINE float4 slab_distances(uint side, float slope, float offset)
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
INLINE void traverse_node(const KernelScene *scene, const Ray *ray, Traversal *traversal)
{
    const BvhNode node = FETCH(scene, bvh_nodes, traversal->next);
    const float3 slope = vec3(node.step_x, node.step_y, node.step_z) * traversal->inverse;
    const float3 offset =
        (LOAD3(node.origin) - traversal->origin) * traversal->inverse - slope * BYTE_BIAS;
    const bool back_x = traversal->inverse.x < 0.0f;
    const bool back_y = traversal->inverse.y < 0.0f;
    const bool back_z = traversal->inverse.z < 0.0f;
    const float4 enter =
        fmax(fmax(slab_distances(back_x ? node.high_x : node.low_x, slope.x, offset.x),
                  slab_distances(back_y ? node.high_y : node.low_y, slope.y, offset.y)),
             fmax(slab_distances(back_z ? node.high_z : node.low_z, slope.z, offset.z),
                  (float4)ray->t_min));
    const float4 leave =
        fmin(fmin(slab_distances(back_x ? node.low_x : node.high_x, slope.x, offset.x),
                  slab_distances(back_y ? node.low_y : node.high_y, slope.y, offset.y)),
             fmin(slab_distances(back_z ? node.low_z : node.high_z, slope.z, offset.z),
                  (float4)traversal->t_max));
    uint key[BVH_WIDTH] = {entry_key(enter.x, leave.x), entry_key(enter.y, leave.y),
                           entry_key(enter.z, leave.z), entry_key(enter.w, leave.w)};
    uint child[BVH_WIDTH] = {node.child[0], node.child[1], node.child[2], node.child[3]};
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
    traversal->hit.steps++;
}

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

/* A shadow ray ends at anything opaque. Until then it keeps its length, and remembers the nearest
 * surface that it may see through. */
INLINE void traversal_record_hit(const KernelScene *scene, Traversal *traversal, uint object,
                                 uint primitive, uint flags, float3 found, bool shadow)
{
    const bool blocks =
        shadow && !(HAS(scene, FEATURE_TRANSPARENT_SHADOWS) && (flags & PRIM_TRANSPARENT_SHADOW));
    if (blocks) {
        traversal->next = TRAVERSAL_DONE;
    }
    if (!shadow) {
        traversal->t_max = found.x;
    }
    if (blocks || !shadow || found.x < traversal->hit.t) {
        traversal->hit.t = found.x;
        traversal->hit.u = found.y;
        traversal->hit.v = found.z;
        traversal->hit.primitive = primitive;
        traversal->hit.object = object;
        traversal->hit.flags = flags;
    }
}

/* Where the farthest crossing so far is noted, or NONE if there is one at `t` already: spatial
 * splits put a triangle into several leaves. */
INLINE uint farthest_crossing(const Traversal *traversal, float t)
{
    uint farthest = FIRST_CROSSING;
    uint distance = 0;
    for (uint i = FIRST_CROSSING; i < FIRST_CROSSING + traversal->hit.crossed; i++) {
        const uint noted = traversal->stack[i];
        if (noted == as_uint(t)) {
            return NONE;
        }
        farthest = noted > distance ? i : farthest;
        distance = max(noted, distance);
    }
    return farthest;
}

/* Notes a hole, and keeps as many of the nearest as the ray may cross. Gives the distance of the
 * one that does not fit, or FLT_MAX. The ray must stop there. All holes shade alike, so this one
 * can stand for it. */
INLINE float traversal_cross_hole(const Ray *ray, Traversal *traversal, float t)
{
    const uint farthest = farthest_crossing(traversal, t);
    if (farthest == NONE) {
        return FLT_MAX;
    }
    if (traversal->hit.crossed < min(ray->crossings, (uint)MAX_CROSSINGS)) {
        traversal->stack[FIRST_CROSSING + traversal->hit.crossed++] = as_uint(t);
        return FLT_MAX;
    }
    const float other = as_float(traversal->stack[farthest]);
    traversal->stack[farthest] = as_uint(fmin(other, t));
    return fmax(other, t);
}

/* Dims a shadow ray by a cut-out. True if that blocks it. */
INLINE bool traversal_cross_shadow(const Ray *ray, Traversal *traversal, float t,
                                   float transparency)
{
    if (transparency < MIN_TRANSPARENCY) {
        return true;
    }
    if (farthest_crossing(traversal, t) == NONE) {
        return false;
    }
    if (traversal->hit.crossed == ray->crossings) {
        return true;
    }
    if (traversal->hit.crossed == MAX_CROSSINGS) {
        traversal->optical_depth = NONE;
        return false;
    }
    traversal->stack[FIRST_CROSSING + traversal->hit.crossed++] = as_uint(t);
    if (transparency < 1.0f && traversal->optical_depth != NONE) {
        traversal->optical_depth += (uint)(log2(transparency) * -OPTICAL_DEPTH_ONE);
    }
    return false;
}

/* Takes a hit on a surface that shadow rays may see through. False if the ray passes it by; else
 * the hit is to be recorded, with the `flags` and the distance `t` that this leaves. */
INLINE bool traversal_test_cutout(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                                  uint object, uint primitive, float2 place, bool shadow,
                                  uint *flags, float *t)
{
    const CutoutData cutout = scene->cutouts[*flags >> PRIM_SHADER_SHIFT];
    if (!ray->crossings || !cutout.width ||
        ((*flags >> PRIM_KIND_SHIFT) & OBJECT_KIND) != PRIMITIVE_TRIANGLE) {
        traversal->optical_depth = NONE;
        return true;
    }
    const float level = cutout_level(scene, &cutout, object, primitive, place.x, place.y);
    if (shadow) {
        if (traversal_cross_shadow(ray, traversal, *t,
                                   cutout_transparency(scene, &cutout, level))) {
            *flags &= ~(uint)PRIM_TRANSPARENT_SHADOW;
        }
        return true;
    }
    if (!cutout_is_clear(&cutout, level)) {
        return true;
    }
    *t = traversal_cross_hole(ray, traversal, *t);
    return *t < traversal->t_max;
}

/* Keeps what a test has `found`, if it is the best so far. */
INLINE void traversal_test_hit(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                               const BvhPrimitive *prim, float3 found, bool shadow)
{
    const bool inside = HAS(scene, FEATURE_INSTANCES) && traversal->instance != NONE;
    const uint object = inside ? traversal->instance : prim->object;
    const bool is_source =
        prim->primitive == ray->source_primitive && (!inside || object == ray->source_object);
    /* Ties go by number, so that the picture does not depend on the shape of the BVH. */
    const bool nearer = found.x < traversal->t_max ||
                        (found.x == traversal->t_max && prim->primitive < traversal->hit.primitive);
    if (!(found.x > ray->t_min && nearer) || is_source) {
        return;
    }
    uint flags = prim->flags;
    float t = found.x;
    if (!HAS(scene, FEATURE_CUTOUTS) || !(flags & PRIM_TRANSPARENT_SHADOW) ||
        traversal_test_cutout(scene, ray, traversal, object, prim->primitive, found.yz, shadow,
                              &flags, &t)) {
        traversal_record_hit(scene, traversal, object, prim->primitive, flags,
                             vec3(t, found.y, found.z), shadow);
    }
}

/* Takes one primitive of a leaf. */
ALWAYS_INLINE void traverse_primitive(const KernelScene *scene, const Ray *ray,
                                      Traversal *traversal, bool shadow)
{
    const bool instancing = HAS(scene, FEATURE_INSTANCES);
    if (instancing && traversal->next == TRAVERSAL_LEAVE_INSTANCE) {
        traversal_set_ray(traversal, ray->origin, ray->direction);
        traversal->instance = NONE;
        traversal_pop(traversal);
        return;
    }
    const BvhPrimitive prim = FETCH(scene, bvh_primitives, traversal->next & ~BVH_LEAF);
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
    traversal->hit.tests++;
    traversal_test_hit(scene, ray, traversal, &prim,
                       intersect_primitive(scene, ray, traversal, &prim, object), shadow);
}

/* Whether the next primitive needs the full test of a curve, which costs as much as several steps.
 */
INLINE bool traversal_at_near_curve(const KernelScene *scene, const Traversal *traversal)
{
    if (!HAS(scene, FEATURE_CURVES) || traversal->next == TRAVERSAL_LEAVE_INSTANCE) {
        return false;
    }
    const BvhPrimitive prim = FETCH(scene, bvh_primitives, traversal->next & ~BVH_LEAF);
    return ((prim.flags >> PRIM_KIND_SHIFT) & OBJECT_KIND) == PRIMITIVE_CURVE &&
           ray_near_curve(scene, traversal->origin, traversal->direction, &prim);
}

/* Rays meet about two nodes for each primitive, so this keeps most of a GPU's lanes busy. They can
 * put curves off for a few steps, and then test them together. */
INLINE void traversal_step(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                           bool shadow, bool defer_curves)
{
    for (int i = 0; (IS_NATIVE || i < NODES_PER_STEP) && traversal_at_node(traversal); i++) {
        traverse_node(scene, ray, traversal);
    }
    if (!traversal_at_node(traversal) && traversal->next != TRAVERSAL_DONE &&
        !(defer_curves && traversal_at_near_curve(scene, traversal))) {
        traverse_primitive(scene, ray, traversal, shadow);
    }
}

/* What a finished traversal has found. */
INLINE Hit traversal_result(const KernelScene *scene, const Traversal *traversal, bool shadow)
{
    Hit hit = traversal->hit;
    if (!HAS(scene, FEATURE_CUTOUTS) || !hit.crossed) {
        return hit;
    }
    hit.crossed = 0;
    for (uint i = 0; !shadow && i < traversal->hit.crossed; i++) {
        hit.crossed += as_float(traversal->stack[FIRST_CROSSING + i]) < hit.t;
    }
    if (shadow && (hit.flags & PRIM_TRANSPARENT_SHADOW) && traversal->optical_depth != NONE) {
        hit = hit_miss(traversal->t_max);
        hit.absorbed = 1.0f - exp2((float)traversal->optical_depth * (-1.0f / OPTICAL_DEPTH_ONE));
    }
    return hit;
}

INLINE Hit traverse_bvh(const KernelScene *scene, const Ray *ray, bool shadow)
{
    uint stack[TRAVERSAL_WORDS];
    Traversal traversal = traversal_begin(scene, ray, stack);
    while (traversal.next != TRAVERSAL_DONE) {
        traversal_step(scene, ray, &traversal, shadow, false);
    }
    return traversal_result(scene, &traversal, shadow);
}

#endif
