/* Eight rays, each against its own triangle or strand. */
#ifndef CLEAVE_KERNEL_NATIVE_WIDE_ITEMS_H
#define CLEAVE_KERNEL_NATIVE_WIDE_ITEMS_H

#include "kernel/native/walker.h"

ALWAYS_INLINE float8 edge_weight(Wide3 from, Wide3 to, Wide3 direction)
{
    return wide_dot(wide_cross(wide_subtract(from, to), wide_add(from, to)), direction);
}

typedef struct WideFound {
    float8 t, u, v;
    uint lanes; /* Bits for the rays whose lines cross their triangles. */
} WideFound;

/* As intersect_triangle. */
ALWAYS_INLINE WideFound intersect_triangles(const void *const *walkers, const void *const *items)
{
    const Wide3 origin = gather_lanes(walkers, offsetof(Walker, walk.origin)).xyz;
    const Wide3 direction = gather_lanes(walkers, offsetof(Walker, walk.direction)).xyz;
    const Wide3 first = gather_lanes(items, offsetof(BvhItem, a)).xyz;
    const Wide3 second = gather_lanes(items, offsetof(BvhItem, b)).xyz;
    const Wide3 third = gather_lanes(items, offsetof(BvhItem, c)).xyz;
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
    return (WideFound){t, u / sum, v / sum, sign_bits(inside & (sum != 0.0f) & (t > 0.0f))};
}

/* A rougher ray_nears_strand, which still refuses most rays. */
ALWAYS_INLINE uint near_chords(const void *const *walkers, const void *const *items)
{
    const Wide3 origin = gather_lanes(walkers, offsetof(Walker, walk.origin)).xyz;
    const Wide3 direction = gather_lanes(walkers, offsetof(Walker, walk.direction)).xyz;
    const Wide3 from = gather_lanes(items, offsetof(BvhItem, a)).xyz;
    const Wide3 to = gather_lanes(items, offsetof(BvhItem, b)).xyz;
    const float8 stray = gather_lanes(items, offsetof(BvhItem, c)).xyz.x;
    const Wide3 across = wide_cross(direction, wide_subtract(to, from));
    const float8 gap = wide_dot(wide_subtract(from, origin), across);
    return sign_bits(gap * gap <= stray * stray * wide_dot(across, across));
}

/* A step for `count` walkers that are all at still triangles, or all at strands. All LANES must be
 * readable. */
ALWAYS_INLINE void stream_primitives(const KernelScene *scene, Walker *const *walkers, uint count,
                                     bool strands, bool shadow)
{
    const void *items[LANES];
    for (uint i = 0; i < LANES; i++) {
        items[i] = &FETCH(scene, bvh_items, walkers[i]->walk.next & ~BVH_LEAF);
    }
    const WideFound found =
        strands ? (WideFound){.lanes = near_chords((const void *const *)walkers, items)}
                : intersect_triangles((const void *const *)walkers, items);
    for (uint i = 0; i < count; i++) {
        Walk *walk = &walkers[i]->walk;
        const uint last = (((const BvhItem *)items[i])->flags & ITEM_LAST) != 0;
        walk->depth -= last;
        walk->next = (walkers[i]->stack[walk->depth] & -last) | ((walk->next + 1) & (last - 1));
        walk->hit.tests++;
    }
    for (uint left = found.lanes & ((1U << count) - 1); left; left &= left - 1) {
        const int i = __builtin_ctz(left);
        Walker *walker = walkers[i];
        const BvhItem *item = items[i];
        Walk *walk = &walker->walk;
        const uint object = walk->instance != NONE ? walk->instance : item->object;
        if (walk->instance != NONE || ray_sees(scene, walker->ray, object, item->flags)) {
            const float3 place = strands ? intersect_curve(scene, walker->ray, walk, item, object)
                                         : vec3(found.t[i], found.u[i], found.v[i]);
            walk_offer(scene, walker->ray, walk, item, place, shadow);
            walker->inverse.w = walker->walk.t_max;
        }
    }
}

#endif
