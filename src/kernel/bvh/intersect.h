/* A ray against one primitive. Directions need not have unit length: in an instance they do not.
 * Each test gives (t, u, v), with a negative t for a miss; the caller checks the range. */
#ifndef CLEAVE_KERNEL_BVH_INTERSECT_H
#define CLEAVE_KERNEL_BVH_INTERSECT_H

#include "kernel/data/bvh.h"
#include "kernel/geometry/curve.h"
#include "kernel/geometry/triangle.h"

#define NO_INTERSECTION vec3(-1, 0, 0)

/* The straight pieces that stand in for one curve segment. */
enum { RIBBON_PIECES = 4, ROUND_PIECES = 8 };

/* Pluecker's edge tests about the ray's origin. An edge gives exactly opposite values in the two
 * triangles that share it, so no ray slips between them. */
INLINE float3 intersect_triangle(float3 origin, float3 direction, Corners corners)
{
    const float3 a = corners.a - origin;
    const float3 b = corners.b - origin;
    const float3 c = corners.c - origin;
    const float3 weights =
        vec3(dot(cross(b - c, b + c), direction), dot(cross(c - a, c + a), direction),
             dot(cross(a - b, a + b), direction));
    const float sum = sum3(weights);
    const float slack = FLT_EPSILON * fabs(sum);
    if (sum == 0.0f || (min3(weights) < -slack && max3(weights) > slack)) {
        return NO_INTERSECTION;
    }
    const float3 normal = corners_cross(corners);
    return vec3(fast_divide(dot(a, normal), dot(direction, normal)), fast_divide(weights.y, sum),
                fast_divide(weights.z, sum));
}

/* Whether the ray can touch a segment, by its item alone. Across both the ray and the chord, a
 * Bezier curve gets at most three quarters as far as its handles. */
INLINE bool ray_nears_strand(float3 origin, float3 direction, const BvhItem *item)
{
    const float3 across = cross(direction, LOAD3(item->b) - LOAD3(item->a));
    const float unit_length = item->c.x * (1.0f / STRAND_UNITS);
    const float gap = dot(origin - LOAD3(item->a), across);
    const float first =
        dot(biased_bytes(as_uint(item->c.y)).xyz - (BYTE_BIAS + STRAND_UNITS), across);
    const float second =
        dot(biased_bytes(as_uint(item->c.z)).xyz - (BYTE_BIAS + STRAND_UNITS), across);
    const float beyond = fmax(gap - fmax(fmax(first, second), 0.0f) * (0.75f * unit_length),
                              fmin(fmin(first, second), 0.0f) * (0.75f * unit_length) - gap);
    const float radius = (float)(as_uint(item->c.x) & 255) * unit_length;
    return !(beyond > 0.0f && square(beyond) > square(radius) * dot(across, across));
}

/* Where a ray from the origin enters a ball, or negative. Measured from its nearest approach,
 * which stays precise for a small ball far away (Haines et al. 2019). */
INLINE float enter_ball(float3 direction, float3 center, float radius)
{
    const float inverse = 1.0f / dot(direction, direction);
    const float nearest = dot(center, direction) * inverse;
    const float depth = square(radius) - length_squared(center - direction * nearest);
    return depth < 0.0f ? -1.0f : nearest - sqrt(depth * inverse);
}

/* In a frame where the ray is the +Z axis: where it enters the cone between two circles, or the
 * ball at their joint. Gives z and the way along the piece; z is FLT_MAX for a miss. */
INLINE float2 enter_round_piece(float4 from, float4 to, bool joined)
{
    const float3 axis = to.xyz - from.xyz;
    const float3 start = vec3(-from.x, -from.y, 0);
    const float inverse = safe_divide(1.0f, dot(axis, axis));
    /* Along the ray, the way along the axis and the radius there are both linear in z. */
    const float2 way = vec2(dot(start, axis), axis.z) * inverse;
    const float2 radius = way * (to.w - from.w) + vec2(from.w, 0);
    const float3 offset = start - axis * way.x;
    const float3 drift = vec3(0, 0, 1) - axis * way.y;
    const float a = dot(drift, drift) - radius.y * radius.y;
    const float b = dot(offset, drift) - radius.x * radius.y;
    const float discriminant = b * b - a * (dot(offset, offset) - radius.x * radius.x);
    const float z = safe_divide(-b - safe_sqrt(discriminant), a);
    const float along = way.x + way.y * z;
    if (discriminant >= 0.0f && a != 0.0f && along >= 0.0f && along <= 1.0f) {
        return vec2(from.z + z, along);
    }
    const float depth = square(from.w) - dot(from.xy, from.xy);
    return vec2(joined && depth > 0.0f ? from.z - sqrt(depth) : FLT_MAX, 0);
}

/* The same for a flat strip that faces the ray. The third number is the way across, -1 to 1. */
INLINE float3 cross_ribbon_piece(float4 from, float4 to, bool joined)
{
    const float2 axis = to.xy - from.xy;
    const float along = safe_divide(-dot(from.xy, axis), dot(axis, axis));
    const float4 nearest = mix(from, to, saturate(along));
    const float across = safe_divide(length(nearest.xy), nearest.w);
    /* A ribbon turns to face every ray, so one that starts beside it would be shadowed by it. */
    if (along > 1.0f || (along < 0.0f && !joined) || across > 1.0f || nearest.w <= 0.0f ||
        nearest.z < 2.0f * nearest.w) {
        return vec3(FLT_MAX, 0, 0);
    }
    return vec3(nearest.z, saturate(along),
                copysign(across, nearest.x * axis.y - nearest.y * axis.x));
}

INLINE float4 control_in_frame(Frame frame, float4 control)
{
    const float3 p = frame_to_local(frame, control.xyz);
    return vec4(p.x, p.y, p.z, control.w);
}

/* The nearest entry after `t_min`. Only outsides count, so light passes through a strand once. */
OUTLINE float3 intersect_segment(float3 origin, float3 direction, float t_min, Segment segment,
                                 bool ribbon, bool first)
{
    const float scale = length(direction);
    const Frame frame = frame_around(direction / scale);
    const Segment seen = {
        control_in_frame(frame, segment.c0 - vec4(origin.x, origin.y, origin.z, 0)),
        control_in_frame(frame, segment.c1), control_in_frame(frame, segment.c2),
        control_in_frame(frame, segment.c3)};
    const int pieces = ribbon ? RIBBON_PIECES : ROUND_PIECES;
    float3 best = vec3(FLT_MAX, 0, 0);
    float4 from = seen.c0;
    for (int i = 0; i < pieces; i++) {
        const float4 to = segment_at(seen, (float)(i + 1) / (float)pieces);
        const bool joined = i > 0 || !first;
        float3 found = splat3(0);
        if (ribbon) {
            found = cross_ribbon_piece(from, to, joined);
        } else {
            found.xy = enter_round_piece(from, to, joined);
        }
        if (found.x < best.x && found.x > t_min * scale) {
            best = vec3(found.x, ((float)i + found.y) / (float)pieces, found.z);
        }
        from = to;
    }
    return vec3(best.x < FLT_MAX ? best.x / scale : -1.0f, best.y, best.z);
}

#endif
