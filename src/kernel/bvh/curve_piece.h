/* A ray against one straight piece of a curve, in a frame where the ray is the +Z axis. */
#ifndef CLEAVE_KERNEL_BVH_CURVE_PIECE_H
#define CLEAVE_KERNEL_BVH_CURVE_PIECE_H

#include "kernel/data/geometry.h"
#include "kernel/math/vector.h"

/* One end of a piece. */
typedef struct PieceEnd {
    float4 ball;  /* w is the radius. */
    float3 slope; /* Along the curve, of any length. */
} PieceEnd;

/* The z at which the ray enters a sphere, or FLT_MAX. */
INLINE float intersect_end_cap(float4 ball)
{
    const float depth = square(ball.w) - dot(ball.xy, ball.xy);
    return depth > 0.0f ? ball.z - sqrt(depth) : FLT_MAX;
}

/* Likewise for the endless cone through two circles. Gives z and the way from one circle to the
 * other where the ray enters, and then the same where it leaves. */
INLINE float4 intersect_cone(float4 from, float4 to)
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
    if (discriminant < 0.0f || a == 0.0f) {
        return vec4(FLT_MAX, 0, FLT_MAX, 0);
    }
    const float2 z = (vec2(-1, 1) * sqrt(discriminant) - b) / a;
    return vec4(from.z + z.x, way.x + way.y * z.x, from.z + z.y, way.x + way.y * z.y);
}

/* Likewise for a piece of a round curve, which is an open tube. It is cut square to the curve at
 * both ends, where it meets its neighbours. The third number is 1 for its inner side. */
INLINE float3 intersect_round_piece(float4 from, float4 to, float3 first_slope, float3 last_slope,
                                    float z_min)
{
    const float4 both = intersect_cone(from, to);
    for (int inner = 0; inner < 2 && both.x < FLT_MAX; inner++) {
        const float3 place = vec3(0, 0, inner ? both.z : both.x);
        const float along = saturate(inner ? both.w : both.y);
        const float4 middle = mix(from, to, along);
        if (place.z > z_min &&
            length_squared(place - middle.xyz) <= square(MITRE_REACH * middle.w) &&
            dot(place - from.xyz, first_slope) >= 0.0f && dot(place - to.xyz, last_slope) <= 0.0f) {
            return vec3(place.z, along, inner);
        }
    }
    return vec3(FLT_MAX, 0, 0);
}

/* Likewise for all that a sphere sweeps as it moves and grows along a line. */
INLINE float2 intersect_swept_sphere(float4 from, float4 to)
{
    const float3 axis = to.xyz - from.xyz;
    const float lean = safe_divide(from.w - to.w, dot(axis, axis));
    const float3 shift = axis * lean;
    /* The cone touches each sphere in a circle that is nearer the narrow end, and smaller. */
    const float4 touch =
        vec4(shift.x, shift.y, shift.z, safe_sqrt(1.0f - dot(shift, shift)) - 1.0f);
    const float2 side = intersect_cone(from + touch * from.w, to + touch * to.w).xy;
    const float first = intersect_end_cap(from);
    const float last = intersect_end_cap(to);
    const bool on_side = fabs(side.y - 0.5f) <= 0.5f && side.x <= fmin(first, last);
    return on_side ? side : vec2(fmin(first, last), last < first);
}

INLINE float cross2(float2 a, float2 b)
{
    return a.x * b.y - a.y * b.x;
}

/* From a ribbon's middle to its edge, across both the curve and the ray. */
INLINE float2 ribbon_wing(float2 slope, float radius)
{
    return vec2(slope.y, -slope.x) * (radius * fast_rsqrt(dot(slope, slope) + 1e-36f));
}

/* The same for a flat strip whose cross-section turns from one wing to the other. The third number
 * is the way across, -1 to 1. */
INLINE float3 intersect_ribbon_piece(float4 from, float4 to, float2 first_wing, float2 last_wing)
{
    /* Which cross-section points at the ray is a quadratic. Its other root is a fold's back. */
    const float2 axis = to.xy - from.xy;
    const float2 turn = last_wing - first_wing;
    const float c = cross2(from.xy, first_wing);
    const float b = cross2(axis, first_wing) + cross2(from.xy, turn);
    const float discriminant = b * b - 4.0f * c * cross2(axis, turn);
    const float along = fast_divide(2.0f * c, safe_sqrt(discriminant) - b);
    const float4 middle = mix(from, to, along);
    const float2 wing = first_wing + turn * along;
    const float across = fast_divide(dot(middle.xy, wing), dot(wing, wing));
    /* A ribbon turns to face every ray, so one that starts beside it would be shadowed by it. */
    const bool hits = discriminant >= 0.0f && along >= 0.0f && along <= 1.0f &&
                      fabs(across) <= 1.0f && middle.z > 2.0f * middle.w;
    return vec3(hits ? middle.z : FLT_MAX, along, across);
}

/* Gives z, or FLT_MAX; the way along the piece; and a hit's v. `style` is the SEGMENT_ flags. */
INLINE float3 intersect_piece(PieceEnd from, PieceEnd to, uint style, float z_min)
{
    if (style & SEGMENT_RIBBON) {
        return intersect_ribbon_piece(from.ball, to.ball, ribbon_wing(from.slope.xy, from.ball.w),
                                      ribbon_wing(to.slope.xy, to.ball.w));
    }
    if (style & SEGMENT_STRAIGHT) {
        const float2 found = intersect_swept_sphere(from.ball, to.ball);
        return vec3(found.x, found.y, 0);
    }
    return intersect_round_piece(from.ball, to.ball, from.slope, to.slope, z_min);
}

#endif
