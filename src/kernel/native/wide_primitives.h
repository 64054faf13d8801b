/* Eight rays, each against its own triangle or curve. */
#ifndef CLEAVE_KERNEL_NATIVE_WIDE_PRIMITIVES_H
#define CLEAVE_KERNEL_NATIVE_WIDE_PRIMITIVES_H

#include "kernel/native/prefetch_texels.h"
#include "kernel/native/stream_ray.h"

ALWAYS_INLINE float8 edge_weight(Wide3 from, Wide3 to, Wide3 direction)
{
    return wide_dot(wide_cross(wide_subtract(from, to), wide_add(from, to)), direction);
}

typedef struct WideHits {
    float8 t, u, v;
    uint lanes; /* Bits for the rays that cross their triangles. */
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
    const float8 t_max = gather_lanes(lanes, offsetof(StreamRay, inverse)).w;
    return (WideHits){t, u / sum, v / sum,
                      sign_bits(inside & (sum != 0.0f) & (t > 0.0f) & (t <= t_max))};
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

/* A ray that may have hit a primitive. Finding out can take more reads, so it is put off. */
typedef struct StreamHit {
    StreamRay *lane;
    const BvhPrimitive *prim;
    float t, u, v; /* Of a triangle. */
} StreamHit;

typedef struct StreamHitList {
    StreamHit items[STREAM_RAYS];
    uint count;
} StreamHitList;

INLINE uint stream_hit_object(const StreamHit *hit)
{
    return hit->lane->traversal.instance != NONE ? hit->lane->traversal.instance
                                                 : hit->prim->object;
}

/* A step for `count` rays that are all at still triangles, or all at curves. All LANES must be
 * readable. */
ALWAYS_INLINE void stream_primitives(const KernelScene *scene, StreamRay *const *lanes, uint count,
                                     bool curves, StreamHitList *hits)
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
    const float *numbers = (const float *)&found;
    for (uint left = found.lanes & ((1U << count) - 1); left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        StreamHit *hit = &hits->items[hits->count++];
        *hit =
            (StreamHit){lanes[i], prims[i], numbers[i], numbers[LANES + i], numbers[2 * LANES + i]};
        if (!curves && HAS(scene, FEATURE_CUTOUTS)) {
            prefetch_uv(scene, stream_hit_object(hit), hit->prim->primitive);
        }
    }
}

INLINE void prefetch_cutouts(const KernelScene *scene, const StreamHitList *hits)
{
    for (const StreamHit *hit = hits->items; hit < hits->items + hits->count; hit++) {
        const CutoutData *cutout = &scene->cutouts[hit->prim->flags >> PRIM_SHADER_SHIFT];
        if ((hit->prim->flags & PRIM_TRANSPARENT_SHADOW) && cutout->width) {
            prefetch_cutout(scene, cutout, stream_hit_object(hit), hit->prim->primitive,
                            vec2(hit->u, hit->v));
        }
    }
}

ALWAYS_INLINE void stream_test_hits(const KernelScene *scene, const StreamHitList *hits,
                                    bool curves, bool shadow)
{
    for (const StreamHit *hit = hits->items; hit < hits->items + hits->count; hit++) {
        const Ray *ray = hit->lane->ray;
        Traversal *traversal = &hit->lane->traversal;
        const uint object = stream_hit_object(hit);
        if (traversal->instance != NONE ||
            object_visible_to_ray(scene, ray, object, hit->prim->flags)) {
            const float3 place = curves ? intersect_curve(scene, ray, traversal->origin,
                                                          traversal->direction, hit->prim, object)
                                        : vec3(hit->t, hit->u, hit->v);
            traversal_test_hit(scene, ray, traversal, hit->prim, place, shadow, false);
            hit->lane->inverse.w = traversal->t_max;
        }
    }
}

#endif
