/* A ray against one primitive. Directions need not have unit length: in an instance they do not.
 * Each test gives (t, u, v), with a negative t for a miss; the caller checks the range. */
#ifndef CLEAVE_KERNEL_BVH_INTERSECT_H
#define CLEAVE_KERNEL_BVH_INTERSECT_H

#include "kernel/data/bvh.h"
#include "kernel/geometry/curve.h"
#include "kernel/geometry/triangle.h"

#define NO_INTERSECTION vec3(-1, 0, 0)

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

/* Whether the ray can touch a segment, by its primitive alone. Across both the ray and the chord, a
 * Bezier curve gets at most three quarters as far as its handles. */
INLINE bool ray_near_curve(float3 origin, float3 direction, const BvhPrimitive *prim)
{
    const float3 across = cross(direction, LOAD3(prim->b) - LOAD3(prim->a));
    const float unit_length = prim->c.x * (1.0f / CURVE_UNITS);
    const float gap = dot(origin - LOAD3(prim->a), across);
    const float first =
        dot(biased_bytes(as_uint(prim->c.y)).xyz - (BYTE_BIAS + CURVE_UNITS), across);
    const float second =
        dot(biased_bytes(as_uint(prim->c.z)).xyz - (BYTE_BIAS + CURVE_UNITS), across);
    const float beyond = fmax(gap - fmax(fmax(first, second), 0.0f) * (0.75f * unit_length),
                              fmin(fmin(first, second), 0.0f) * (0.75f * unit_length) - gap);
    const float radius = (float)(as_uint(prim->c.x) & 255) * unit_length;
    return !(beyond > 0.0f && square(beyond) > square(radius) * dot(across, across));
}

/* Where a ray from the origin enters a sphere, or negative. Measured from its nearest approach,
 * which stays precise for a small sphere far away (Haines et al. 2019). */
INLINE float intersect_sphere(float3 direction, float3 center, float radius)
{
    const float inverse = 1.0f / dot(direction, direction);
    const float nearest = dot(center, direction) * inverse;
    const float depth = square(radius) - length_squared(center - direction * nearest);
    return depth < 0.0f ? -1.0f : nearest - sqrt(depth * inverse);
}

/* In a frame where the ray is the +Z axis: the z at which it enters a sphere, or FLT_MAX. */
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

INLINE float4 control_in_frame(Frame frame, float4 control)
{
    const float3 p = frame_to_local(frame, control.xyz);
    return vec4(p.x, p.y, p.z, control.w);
}

/* The nearest hit after `t_min`. `style` is the SEGMENT_ flags. */
NOINLINE float3 intersect_segment(float3 origin, float3 direction, float t_min,
                                  CurveSegment segment, uint style)
{
    const float scale = length(direction);
    const Frame frame = frame_around(direction / scale);
    const CurveSegment seen = {
        control_in_frame(frame, segment.c0 - vec4(origin.x, origin.y, origin.z, 0)),
        control_in_frame(frame, segment.c1), control_in_frame(frame, segment.c2),
        control_in_frame(frame, segment.c3)};
    const int pieces = (int)(style >> SEGMENT_PIECES_SHIFT);
    float3 best = vec3(FLT_MAX, 0, 0);
    float4 from = seen.c0;
    float3 slope = seen.c1.xyz;
    for (int i = 0; i < pieces; i++) {
        const float u = (float)(i + 1) / (float)pieces;
        const float4 to = curve_segment_at(seen, u);
        const float3 next_slope = curve_segment_derivative(seen, u).xyz;
        float3 found = splat3(0);
        if (style & SEGMENT_RIBBON) {
            found = intersect_ribbon_piece(from, to, ribbon_wing(slope.xy, from.w),
                                           ribbon_wing(next_slope.xy, to.w));
        } else if (style & SEGMENT_STRAIGHT) {
            found.xy = intersect_swept_sphere(from, to);
        } else {
            found = intersect_round_piece(from, to, slope, next_slope, t_min * scale);
        }
        if (found.x < best.x && found.x > t_min * scale) {
            best = vec3(found.x, ((float)i + found.y) / (float)pieces, found.z);
        }
        from = to;
        slope = next_slope;
    }
    return vec3(best.x < FLT_MAX ? best.x / scale : -1.0f, best.y, best.z);
}

#endif
