/* A ray against a curve in a leaf of the BVH: one straight piece that the leaf holds, or a whole
 * segment, which is read from its vertices and cut into the same pieces. */
#ifndef CLEAVE_KERNEL_BVH_CURVE_H
#define CLEAVE_KERNEL_BVH_CURVE_H

#include "kernel/bvh/curve_piece.h"
#include "kernel/bvh/intersect.h"
#include "kernel/geometry/curve.h"
#include "kernel/ray.h"

INLINE bool is_whole_segment(const KernelScene *scene, const BvhPrimitive *prim)
{
    return HAS(scene, FEATURE_WHOLE_SEGMENTS) && !(prim->flags & PRIM_PIECE);
}

/* Lets the compiler drop the tests of round curves where there are only ribbons. */
INLINE uint curve_style(const KernelScene *scene, uint style)
{
    return HAS(scene, FEATURE_ROUND_CURVES) ? style : style | SEGMENT_RIBBON;
}

INLINE float3 unpack_curve_vector(float word)
{
    return biased_bytes(as_uint(word)).xyz - (BYTE_BIAS + CURVE_UNITS);
}

/* Whether the ray can touch a segment. Across both the ray and the chord, a Bezier curve gets at
 * most three quarters as far as its handles. `gap` is the ray's offset along `across`. */
INLINE bool ray_near_segment(float gap, float3 across, const BvhPrimitive *prim)
{
    const float unit_length = prim->c.x * (1.0f / CURVE_UNITS);
    const float first = dot(unpack_curve_vector(prim->c.y), across);
    const float second = dot(unpack_curve_vector(prim->c.z), across);
    const float beyond = fmax(gap - fmax(fmax(first, second), 0.0f) * (0.75f * unit_length),
                              fmin(fmin(first, second), 0.0f) * (0.75f * unit_length) - gap);
    const float radius = (float)(as_uint(prim->c.x) & 255) * unit_length;
    return !(beyond > 0.0f && square(beyond) > square(radius) * dot(across, across));
}

/* A quick test by the distance between the lines of the ray and the chord. */
INLINE bool ray_near_curve(const KernelScene *scene, float3 origin, float3 direction,
                           const BvhPrimitive *prim)
{
    const float3 across = cross(direction, LOAD3(prim->b) - LOAD3(prim->a));
    const float gap = dot(origin - LOAD3(prim->a), across);
    if (is_whole_segment(scene, prim)) {
        return ray_near_segment(gap, across, prim);
    }
    return square(gap) <= square(prim->c.x * MITRE_REACH) * dot(across, across);
}

INLINE float4 ball_in_frame(Frame frame, float3 center, float radius)
{
    const float3 p = frame_to_local(frame, center);
    return vec4(p.x, p.y, p.z, radius);
}

/* Gives (z, u, v) of the nearest hit after `z_min`, with FLT_MAX for a miss. */
NOINLINE float3 intersect_segment(float3 origin, Frame frame, float z_min, CurveSegment segment,
                                  uint style)
{
    const CurveSegment seen = {ball_in_frame(frame, segment.c0.xyz - origin, segment.c0.w),
                               ball_in_frame(frame, segment.c1.xyz, segment.c1.w),
                               ball_in_frame(frame, segment.c2.xyz, segment.c2.w),
                               ball_in_frame(frame, segment.c3.xyz, segment.c3.w)};
    const int pieces = (int)(style >> SEGMENT_PIECES_SHIFT);
    float3 best = vec3(FLT_MAX, 0, 0);
    PieceEnd from = {seen.c0, seen.c1.xyz};
    for (int i = 0; i < pieces; i++) {
        const float u = (float)(i + 1) / (float)pieces;
        const PieceEnd to = {curve_segment_at(seen, u), curve_segment_derivative(seen, u).xyz};
        const float3 found = intersect_piece(from, to, style, z_min);
        if (found.x < best.x && found.x > z_min) {
            best = vec3(found.x, ((float)i + found.y) / (float)pieces, found.z);
        }
        from = to;
    }
    return best;
}

/* Likewise for a primitive with PRIM_PIECE. */
INLINE float3 intersect_stored_piece(const KernelScene *scene, float3 origin, Frame frame,
                                     float z_min, const BvhPrimitive *prim)
{
    const uint first = as_uint(prim->c.y);
    const uint second = as_uint(prim->c.z);
    const float thick = prim->c.x;
    const float thin = thick * (float)(as_uint(thick) & PIECE_TAPER) * (1.0f / PIECE_TAPER);
    const bool grows = (first & PIECE_GROWS) != 0;
    const PieceEnd from = {ball_in_frame(frame, LOAD3(prim->a) - origin, grows ? thin : thick),
                           frame_to_local(frame, unpack_curve_vector(prim->c.y))};
    const PieceEnd to = {ball_in_frame(frame, LOAD3(prim->b) - origin, grows ? thick : thin),
                         frame_to_local(frame, unpack_curve_vector(prim->c.z))};
    const uint style = (second & PIECE_RIBBON ? SEGMENT_RIBBON : 0) |
                       (second & PIECE_STRAIGHT ? SEGMENT_STRAIGHT : 0);
    const float3 found = intersect_piece(from, to, curve_style(scene, style), z_min);
    const uint index = (first >> PIECE_NUMBER_SHIFT) % MAX_PIECES;
    const uint last = (second >> PIECE_NUMBER_SHIFT) % MAX_PIECES;
    return vec3(found.x, fast_divide((float)index + found.y, last + 1), found.z);
}

/* As in Cycles, a ray that leaves a curve meets no part of it again. A curve's segments follow one
 * another, which mostly tells without reading them. */
INLINE bool is_source_curve(const KernelScene *scene, const Ray *ray, const BvhPrimitive *prim,
                            uint object)
{
    const bool is_far = prim->primitive - ray->source_primitive + SHORT_CURVE > 2 * SHORT_CURVE;
    if (object != ray->source_object ||
        (is_far && !is_whole_segment(scene, prim) && !(as_uint(prim->c.y) & PIECE_OF_LONG_CURVE))) {
        return false;
    }
    return FETCH(scene, primitives, prim->primitive).vertex[2] ==
           FETCH(scene, primitives, ray->source_primitive).vertex[2];
}

/* `origin` and `direction` are the ray's, in the space of the curve's vertices. */
INLINE float3 intersect_curve(const KernelScene *scene, const Ray *ray, float3 origin,
                              float3 direction, const BvhPrimitive *prim, uint object)
{
    if (!ray_near_curve(scene, origin, direction, prim) ||
        is_source_curve(scene, ray, prim, object)) {
        return NO_INTERSECTION;
    }
    const bool is_scaled = HAS(scene, FEATURE_INSTANCES);
    const float scale = is_scaled ? sqrt(dot(direction, direction)) : 1.0f;
    const float inverse = 1.0f / scale;
    const Frame frame = frame_around(direction * inverse);
    const float z_min = ray->t_min * scale;
    const float3 found =
        is_whole_segment(scene, prim)
            ? intersect_segment(
                  origin, frame, z_min,
                  curve_segment_load(scene, object, prim->primitive, ray->time),
                  curve_style(scene, FETCH(scene, primitives, prim->primitive).vertex[1]))
            : intersect_stored_piece(scene, origin, frame, z_min, prim);
    return vec3(found.x < FLT_MAX ? found.x * inverse : -1.0f, found.y, found.z);
}

#endif
