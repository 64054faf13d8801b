/* Eight rays, each against its own triangle or curve. */
#ifndef CLEAVE_KERNEL_NATIVE_WIDE_PRIMITIVES_H
#define CLEAVE_KERNEL_NATIVE_WIDE_PRIMITIVES_H

#include "kernel/native/stream_ray.h"

ALWAYS_INLINE float8 edge_weight(Wide3 from, Wide3 to, Wide3 direction)
{
    return wide_dot(wide_cross(wide_subtract(from, to), wide_add(from, to)), direction);
}

typedef struct WideHits {
    float8 t, u, v;
    uint lanes; /* Bits for the rays whose lines cross their triangles. */
} WideHits;

/* As intersect_triangle. */
ALWAYS_INLINE WideHits intersect_triangles(const void *const *lanes, const void *const *prims)
{
    const Wide3 origin = gather_lanes(lanes, offsetof(StreamRay, traversal.origin)).xyz;
    const Wide3 direction = gather_lanes(lanes, offsetof(StreamRay, traversal.direction)).xyz;
    const Wide3 first = gather_lanes(prims, offsetof(BvhPrimitive, a)).xyz;
    const Wide3 second = gather_lanes(prims, offsetof(BvhPrimitive, b)).xyz;
    const Wide3 third = gather_lanes(prims, offsetof(BvhPrimitive, c)).xyz;
    const Wide3 normal = wide_cross(wide_subtract(second, first), wide_subtract(third, first));
    const Wide3 a = wide_subtract(first, origin);
    const Wide3 b = wide_subtract(second, origin);
    const Wide3 c = wide_subtract(third, origin);
    const float8 t = wide_dot(a, normal) / wide_dot(direction, normal);
    const float8 w = edge_weight(b, c, direction);
    const float8 u = edge_weight(c, a, direction);
    const float8 v = edge_weight(a, b, direction);
    const float8 sum = w + u + v;
    const float8 slack = (float8)((int8)sum & 0x7fffffff) * FLT_EPSILON;
    const int8 inside = ((w >= -slack) & (u >= -slack) & (v >= -slack)) |
                        ((w <= slack) & (u <= slack) & (v <= slack));
    return (WideHits){t, u / sum, v / sum, sign_bits(inside & (sum != 0.0f) & (t > 0.0f))};
}

/* A rougher ray_near_curve, which still refuses most rays. */
ALWAYS_INLINE uint near_chords(const void *const *lanes, const void *const *prims)
{
    const Wide3 origin = gather_lanes(lanes, offsetof(StreamRay, traversal.origin)).xyz;
    const Wide3 direction = gather_lanes(lanes, offsetof(StreamRay, traversal.direction)).xyz;
    const Wide3 from = gather_lanes(prims, offsetof(BvhPrimitive, a)).xyz;
    const Wide3 to = gather_lanes(prims, offsetof(BvhPrimitive, b)).xyz;
    const float8 stray = gather_lanes(prims, offsetof(BvhPrimitive, c)).xyz.x * MITRE_REACH;
    const Wide3 across = wide_cross(direction, wide_subtract(to, from));
    const float8 gap = wide_dot(wide_subtract(from, origin), across);
    return sign_bits(gap * gap <= stray * stray * wide_dot(across, across));
}

/* A step for `count` rays that are all at still triangles, or all at curves. All LANES must be
 * readable. */
ALWAYS_INLINE void stream_primitives(const KernelScene *scene, StreamRay *const *lanes, uint count,
                                     bool curves, bool shadow)
{
    const void *prims[LANES];
    for (uint i = 0; i < LANES; i++) {
        prims[i] = &FETCH(scene, bvh_primitives, lanes[i]->traversal.next & ~BVH_LEAF);
    }
    const WideHits found = curves
                               ? (WideHits){.lanes = near_chords((const void *const *)lanes, prims)}
                               : intersect_triangles((const void *const *)lanes, prims);
    for (uint i = 0; i < count; i++) {
        Traversal *traversal = &lanes[i]->traversal;
        const uint last = (((const BvhPrimitive *)prims[i])->flags & PRIM_LAST) != 0;
        traversal->depth -= last;
        traversal->next =
            (lanes[i]->stack[traversal->depth] & -last) | ((traversal->next + 1) & (last - 1));
        traversal->hit.tests++;
    }
    for (uint left = found.lanes & ((1U << count) - 1); left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        StreamRay *lane = lanes[i];
        const BvhPrimitive *prim = prims[i];
        Traversal *traversal = &lane->traversal;
        const uint object = traversal->instance != NONE ? traversal->instance : prim->object;
        if (traversal->instance != NONE ||
            object_visible_to_ray(scene, lane->ray, object, prim->flags)) {
            const float3 place = curves ? intersect_curve(scene, lane->ray, traversal->origin,
                                                          traversal->direction, prim, object)
                                        : vec3(found.t[i], found.u[i], found.v[i]);
            traversal_test_hit(scene, lane->ray, traversal, prim, place, shadow);
            lane->inverse.w = lane->traversal.t_max;
        }
    }
}

#endif
