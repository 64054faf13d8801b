/* What a traversal makes of each intersection: the nearest is kept, a shadow ray ends at anything
 * opaque, and cut-outs are passed through and counted. No result depends on their order. */
#ifndef CLEAVE_KERNEL_BVH_HITS_H
#define CLEAVE_KERNEL_BVH_HITS_H

#include "kernel/bvh/cutout.h"
#include "kernel/bvh/traversal_state.h"

/* Optical depth is summed in fixed point, so that the order of the hits does not matter. */
#define OPTICAL_DEPTH_ONE 0x1p22f
#define MIN_TRANSPARENCY 0x1p-30f

/* A shadow ray ends at anything opaque. Until then it keeps its length, and remembers the nearest
 * surface that it may see through. A path's last ray may end as soon: see find_any_hit_flags. */
INLINE void traversal_record_hit(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                                 uint object, uint primitive, uint flags, float3 found, bool shadow)
{
    const bool blocks =
        shadow ? !(HAS(scene, FEATURE_TRANSPARENT_SHADOWS) && (flags & PRIM_TRANSPARENT_SHADOW))
               : (ray->flags & scene->params->any_hit_flags) &&
                     !(flags & PRIM_EMISSIVE_OR_TRANSPARENT);
    if (blocks) {
        traversal->next = TRAVERSAL_DONE;
        traversal->has_deferred_hit = false;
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
        if ((ray->flags & PATH_EMISSION_ONLY) &&
            cutout_transparency(scene, &cutout, level) == 0.0f) {
            *flags &= ~(uint)PRIM_EMISSIVE_OR_TRANSPARENT;
        }
        return true;
    }
    *t = traversal_cross_hole(ray, traversal, *t);
    return *t < traversal->t_max;
}

/* Ties go by number, so that the picture does not depend on the shape of the BVH. */
INLINE bool traversal_is_nearer(const Traversal *traversal, uint primitive, float t)
{
    return t < traversal->t_max || (t == traversal->t_max && primitive < traversal->hit.primitive);
}

INLINE void traversal_take_hit(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                               uint object, uint primitive, uint flags, float3 found, bool shadow)
{
    float t = found.x;
    if (!HAS(scene, FEATURE_CUTOUTS) || !(flags & PRIM_TRANSPARENT_SHADOW) ||
        traversal_test_cutout(scene, ray, traversal, object, primitive, found.yz, shadow, &flags,
                              &t)) {
        traversal_record_hit(scene, ray, traversal, object, primitive, flags,
                             vec3(t, found.y, found.z), shadow);
    }
}

/* False if another hit is waiting already. */
INLINE bool traversal_defer_hit(Traversal *traversal, uint object, const BvhPrimitive *prim,
                                float3 found)
{
    if (traversal->has_deferred_hit) {
        return false;
    }
    uint *words = traversal->stack + DEFERRED_HIT;
    words[0] = object;
    words[1] = prim->primitive;
    words[2] = prim->flags;
    words[3] = as_uint(found.x);
    words[4] = as_uint(found.y);
    words[5] = as_uint(found.z);
    traversal->has_deferred_hit = true;
    return true;
}

INLINE void traversal_test_deferred_hit(const KernelScene *scene, const Ray *ray,
                                        Traversal *traversal, bool shadow)
{
    if (!HAS(scene, FEATURE_CUTOUTS) || !traversal->has_deferred_hit) {
        return;
    }
    const uint *words = traversal->stack + DEFERRED_HIT;
    const float3 found = vec3(as_float(words[3]), as_float(words[4]), as_float(words[5]));
    traversal->has_deferred_hit = false;
    if (traversal_is_nearer(traversal, words[1], found.x)) {
        traversal_take_hit(scene, ray, traversal, words[0], words[1], words[2], found, shadow);
    }
}

/* Keeps what a test has `found`, if it is the best so far. With `defers`, a cut-out's texels are
 * left for traversal_test_deferred_hit. False if there is no room for that, and the primitive must
 * be tested again. */
INLINE bool traversal_test_hit(const KernelScene *scene, const Ray *ray, Traversal *traversal,
                               const BvhPrimitive *prim, float3 found, bool shadow, bool defers)
{
    const bool inside = HAS(scene, FEATURE_INSTANCES) && traversal->instance != NONE;
    const uint object = inside ? traversal->instance : prim->object;
    const bool is_source =
        prim->primitive == ray->source_primitive && (!inside || object == ray->source_object);
    if (!(found.x > ray->t_min && traversal_is_nearer(traversal, prim->primitive, found.x)) ||
        is_source) {
        return true;
    }
    if (defers && HAS(scene, FEATURE_CUTOUTS) && (prim->flags & PRIM_TRANSPARENT_SHADOW)) {
        return traversal_defer_hit(traversal, object, prim, found);
    }
    traversal_take_hit(scene, ray, traversal, object, prim->primitive, prim->flags, found, shadow);
    return true;
}

/* What a finished traversal has found. */
INLINE Hit traversal_result(const KernelScene *scene, const Traversal *traversal, bool shadow)
{
    Hit hit = traversal->hit;
    if (!HAS(scene, FEATURE_CUTOUTS) || !hit.crossed) {
        return hit;
    }
    hit.crossed = 0;
#pragma nounroll
    for (uint i = 0; !shadow && i < traversal->hit.crossed; i++) {
        hit.crossed += as_float(traversal->stack[FIRST_CROSSING + i]) < hit.t;
    }
    if (shadow && (hit.flags & PRIM_TRANSPARENT_SHADOW) && traversal->optical_depth != NONE) {
        hit = hit_miss(traversal->t_max);
        hit.absorbed = 1.0f - exp2((float)traversal->optical_depth * (-1.0f / OPTICAL_DEPTH_ONE));
    }
    return hit;
}

#endif
