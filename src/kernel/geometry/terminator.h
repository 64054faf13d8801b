/* The geometry offset against the shadow terminator. A coarse mesh with smooth normals shadows
 * itself in blocks where light grazes it, so shadow rays there start on the curved surface that the
 * normals imply (after Hanika 2021, "Hacking the Shadow Terminator").
 *
 * That surface follows from one matrix: H[i][j] is the height of corner j over the tangent plane of
 * corner i. With barycentric weights b, the point's own heights over the three planes are H b. */
#ifndef CLEAVE_KERNEL_GEOMETRY_TERMINATOR_H
#define CLEAVE_KERNEL_GEOMETRY_TERMINATOR_H

#include "kernel/geometry/shade_point.h"
#include "kernel/geometry/triangle.h"

/* One row of H: the heights of the three corners over the plane through `origin`. */
INLINE float3 corner_heights(Corners corners, float3 origin, float3 normal)
{
    return vec3(dot(corners.a - origin, normal), dot(corners.b - origin, normal),
                dot(corners.c - origin, normal));
}

/* How far the curved surface lies from the triangle, on the side of the normals that `side` gives
 * as 1 or -1. It is the larger of two estimates, as the setting means in Cycles. */
INLINE float terminator_lift(Corners corners, Corners normals, float3 weights, float side)
{
    const float3 row_a = corner_heights(corners, corners.a, normals.a * side);
    const float3 row_b = corner_heights(corners, corners.b, normals.b * side);
    const float3 row_c = corner_heights(corners, corners.c, normals.c * side);
    const float3 heights = vec3(dot(row_a, weights), dot(row_b, weights), dot(row_c, weights));
    /* A convex patch bulges halfway to the blend of its tangent planes: -b.Hb / 2. */
    const float bulge = -0.5f * dot(weights, heights);
    /* Any patch lies under each tangent plane, once that is raised to clear all three corners. */
    const float roof = min3(vec3(max3(row_a), max3(row_b), max3(row_c)) - heights);
    return fmax(bulge, roof);
}

/* The part of the lift that a ray takes, from its cosines to the two normals in units of the
 * object's setting. Each cosine adds to it by as much as it falls short of 1. */
INLINE float terminator_fade(float geometric, float shading)
{
    return saturate((1.0f - geometric) + fmax(1.0f - shading, 0.0f));
}

/* What to add to the origin of a shadow ray that leaves `point` along `wi`. */
INLINE float3 terminator_offset(const KernelScene *scene, const ShadePoint *point, float3 wi)
{
    if (!point->smooth || point->kind != PRIMITIVE_TRIANGLE) {
        return splat3(0);
    }
    const float setting = FETCH(scene, objects, point->object).terminator_geometry_offset;
    const float shading = dot(point->normal, wi);
    const float3 lit_side = point->geometric_normal * (shading < 0.0f ? -1.0f : 1.0f);
    const float fade = setting > 0.0f ? terminator_fade(fast_divide(dot(lit_side, wi), setting),
                                                        fast_divide(fabs(shading), setting))
                                      : 0.0f;
    if (fade <= 0.0f) {
        return splat3(0);
    }

    /* The lift is measured in the space that the mesh is stored in, and `up` carries its scale. */
    const Corners normals = triangle_normals(scene, point->object, point->primitive, point->time);
    float3 up = corners_interpolate(normals, point->u, point->v);
    if (object_is_instanced(scene, point->object)) {
        up = affine_direction(object_to_world(scene, point->object, point->time), up);
    }
    const float side = dot(up, lit_side) > 0.0f ? 1.0f : -1.0f;
    const float lift =
        terminator_lift(triangle_stored(scene, point->object, point->primitive, point->time),
                        normals, vec3(1.0f - point->u - point->v, point->u, point->v), side);
    return up * (side * lift * fade);
}

#endif
