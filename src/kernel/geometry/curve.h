/* Hair: Catmull-Rom splines through the vertices, with a radius that follows the same spline. */
#ifndef CLEAVE_KERNEL_GEOMETRY_CURVE_H
#define CLEAVE_KERNEL_GEOMETRY_CURVE_H

#include "kernel/geometry/object.h"

/* A cubic's coefficients, from the constant up; w is the radius. */
typedef struct CurveSegment {
    float4 c0, c1, c2, c3;
} CurveSegment;

/* As stored: see vertex_at. The ends of a curve count twice. */
MAYBE_INLINE CurveSegment curve_segment_load(const KernelScene *scene, uint object, uint primitive,
                                             float time)
{
    const Primitive stored = FETCH(scene, primitives, primitive);
    const uint first = stored.vertex[0];
    const uint ends = stored.vertex[1];
    const float4 start = vertex_at(scene, object, first, time);
    const float4 before =
        vertex_at(scene, object, first - (ends & SEGMENT_FIRST ? 0 : 1), time) - start;
    const float4 end = vertex_at(scene, object, first + 1, time) - start;
    const float4 after =
        vertex_at(scene, object, first + (ends & SEGMENT_LAST ? 1 : 2), time) - start;
    const float bent = ends & SEGMENT_STRAIGHT ? 0.0f : 0.5f;
    const CurveSegment segment = {start, end - (end + before) * bent,
                                  (before * 2.0f + end * 4.0f - after) * bent,
                                  (after - before - end * 3.0f) * bent};
    return segment;
}

INLINE float4 curve_segment_at(CurveSegment segment, float u)
{
    return segment.c0 + (segment.c1 + (segment.c2 + segment.c3 * u) * u) * u;
}

INLINE float4 curve_segment_derivative(CurveSegment segment, float u)
{
    return segment.c1 + (segment.c2 * 2.0f + segment.c3 * (3.0f * u)) * u;
}

/* The unit direction of the strand, in world space. */
MAYBE_INLINE float3 curve_tangent(const KernelScene *scene, uint object, uint primitive, float u,
                                  float time)
{
    float3 slope =
        curve_segment_derivative(curve_segment_load(scene, object, primitive, time), u).xyz;
    if (object_is_instanced(scene, object)) {
        slope = affine_direction(object_to_world(scene, object, time), slope);
    }
    return normalize_or(slope, vec3(0, 0, 1));
}

/* How much an instance's transform enlarges stored radii. */
INLINE float radius_scale(const KernelScene *scene, uint object, float time)
{
    if (!object_is_instanced(scene, object)) {
        return 1.0f;
    }
    return length(affine_direction(object_to_world(scene, object, time), splat3(0.57735027f)));
}

/* In world space. */
INLINE float curve_radius(const KernelScene *scene, uint object, uint primitive, float u,
                          float time)
{
    return curve_segment_at(curve_segment_load(scene, object, primitive, time), u).w *
           radius_scale(scene, object, time);
}

/* A point of a cloud: its centre in world space, and its radius in w. */
INLINE float4 cloud_point(const KernelScene *scene, uint object, uint primitive, float time)
{
    const float4 stored =
        vertex_at(scene, object, FETCH(scene, primitives, primitive).vertex[0], time);
    if (!object_is_instanced(scene, object)) {
        return stored;
    }
    const float3 center = affine_point(object_to_world(scene, object, time), stored.xyz);
    return vec4(center.x, center.y, center.z, stored.w * radius_scale(scene, object, time));
}

#endif
