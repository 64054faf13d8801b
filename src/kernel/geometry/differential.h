/* A ray's footprint on a surface: a square in its tangent plane, as wide as the ray is there. */
#ifndef CLEAVE_KERNEL_GEOMETRY_DIFFERENTIAL_H
#define CLEAVE_KERNEL_GEOMETRY_DIFFERENTIAL_H

#include "kernel/geometry/shade_point.h"
#include "kernel/geometry/triangle.h"

/* One side of the square; `axis` is 0 for x and 1 for y. Bump is a finite difference along these,
 * so they are turned as Cycles turns its own: x is across both the normal and (1, 1, 1). */
INLINE float3 footprint_side(const ShadePoint *point, uint axis)
{
    const float3 n = point->geometric_normal;
    const float3 x = normalize_or(cross(splat3(1), n), normalize3(cross(vec3(-1, 1, 1), n)));
    if (axis == 0) {
        return x * point->footprint;
    }
    return cross(n, x) * point->footprint;
}

/* Moves the point's place on its triangle by `step`. Its normals stay as they are. */
INLINE void shift_barycentrics(const KernelScene *scene, ShadePoint *point, float3 step)
{
    if (point->kind == PRIMITIVE_TRIANGLE) {
        const Corners corners =
            triangle_corners(scene, point->object, point->primitive, point->time);
        const float3 across_u = cross(corners.c - corners.a, point->geometric_normal);
        const float3 across_v = cross(point->geometric_normal, corners.b - corners.a);
        const float inverse_area = safe_divide(1.0f, dot(corners.b - corners.a, across_u));
        point->u += dot(step, across_u) * inverse_area;
        point->v += dot(step, across_v) * inverse_area;
    }
}

#endif
