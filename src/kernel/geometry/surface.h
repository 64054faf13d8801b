/* From a hit to the point that is shaded, and from that point to the start of the next ray. */
#ifndef CLEAVE_KERNEL_GEOMETRY_SURFACE_H
#define CLEAVE_KERNEL_GEOMETRY_SURFACE_H

#include "kernel/geometry/curve.h"
#include "kernel/geometry/shade_point.h"
#include "kernel/geometry/triangle.h"
#include "kernel/ray.h"

/* A point on no surface, seen along `direction`. The path's own fields are zero. */
INLINE ShadePoint point_in_space(float3 position, float3 direction, uint shader, float time)
{
    const ShadePoint point = {.position = position,
                              .normal = -direction,
                              .geometric_normal = -direction,
                              .wo = -direction,
                              .kind = PRIMITIVE_NONE,
                              .primitive = NONE,
                              .object = NONE,
                              .shader = shader,
                              .time = time};
    return point;
}

/* How far rounding may have put a point from a plane through coordinates of size `magnitude`:
 * four units in the last place of those across it, and a trace of those along it. */
INLINE float position_error_bound(float3 magnitude, float3 normal)
{
    return dot(magnitude, fabs(normal)) * 0x1p-21f + max3(magnitude) * 0x1p-26f;
}

INLINE float3 corners_magnitude(Corners corners)
{
    return fmax(fmax(fabs(corners.a), fabs(corners.b)), fabs(corners.c));
}

/* The place at (u, v), but a few units of rounding away from the edges. Far from the origin, a
 * point on an edge could otherwise be rounded to the far side of the wall that meets it there. */
INLINE float3 position_inside_triangle(Corners corners, float u, float v)
{
    const float3 position = corners_interpolate(corners, u, v);
    const float3 edges = vec3(sum3(fabs(corners.c - corners.b)), sum3(fabs(corners.c - corners.a)),
                              sum3(fabs(corners.b - corners.a)));
    const float3 margins =
        edges * fast_divide(max3(fabs(position)) * 0x1p-21f, max3(fabs(corners_cross(corners))));
    const float3 weights = vec3(1.0f - u - v, u, v);
    if (!(min3(weights - margins) < 0.0f)) {
        return position;
    }
    const float3 moved = fmax(weights, fmin(margins, splat3(0.25f)));
    return corners_interpolate(corners, fast_divide(moved.y, sum3(moved)),
                               fast_divide(moved.z, sum3(moved)));
}

/* Places a point on the front of its triangle, from its u and v. */
MAYBE_INLINE void point_setup_triangle(const KernelScene *scene, ShadePoint *point)
{
    const Corners corners = triangle_corners(scene, point->object, point->primitive, point->time);
    point->position = position_inside_triangle(corners, point->u, point->v);
    point->geometric_normal = triangle_geometric_normal(scene, point->object, corners);
    point->normal = point->geometric_normal;
    if (point->smooth) {
        point->normal = triangle_smooth_normal(scene, point->object, point->primitive, point->u,
                                               point->v, point->time, point->geometric_normal);
    }
    float3 magnitude = corners_magnitude(corners);
    if (object_is_instanced(scene, point->object)) { /* Rays are rounded on their way in, too. */
        magnitude +=
            fabs(affine_translation(object_to_world(scene, point->object, point->time))) * 2.0f;
    }
    point->clearance = position_error_bound(magnitude, point->geometric_normal);
}

/* A ribbon is flat, but is shaded as the round strand that it stands for. All is in the space of
 * the vertices, since an instance's uneven scale leaves strands round only there. */
INLINE float3 curve_normal(const KernelScene *scene, const ShadePoint *point, uint style,
                           float3 position, float3 wo)
{
    const CurveSegment segment =
        curve_segment_load(scene, point->object, point->primitive, point->time);
    const float3 tangent =
        normalize_or(curve_segment_derivative(segment, point->u).xyz, vec3(0, 0, 1));
    if (style & SEGMENT_RIBBON) {
        const float3 side = normalize_or(cross(tangent, wo), frame_around(tangent).x);
        return side * point->v + cross(side, tangent) * safe_sqrt(1.0f - square(point->v));
    }
    const float3 outwards = position - curve_segment_at(segment, point->u).xyz;
    const float along = style & SEGMENT_STRAIGHT ? 0.0f : dot(outwards, tangent);
    return normalize_or(outwards - tangent * along, wo);
}

INLINE void point_setup_curve(const KernelScene *scene, ShadePoint *point)
{
    const uint style = FETCH(scene, primitives, point->primitive).vertex[1];
    if (object_is_instanced(scene, point->object)) {
        const Affine to_object = object_to_local(scene, point->object, point->time);
        const float3 own =
            curve_normal(scene, point, style, affine_point(to_object, point->position),
                         affine_direction(to_object, point->wo));
        point->normal = normalize_or(affine_normal(to_object, own), point->wo);
    } else {
        point->normal = curve_normal(scene, point, style, point->position, point->wo);
    }
    if (style & SEGMENT_RIBBON) {
        return;
    }
    /* The straight pieces that rays hit stray a little from the strand: keep to the side hit. */
    const float3 facing = point->wo * (point->v > 0.0f ? -1.0f : 1.0f);
    point->normal = normalize_or(
        point->normal + facing * fmax(1e-3f - dot(point->normal, facing), 0.0f), facing);
    point->v = 0;
    point->geometric_normal = point->normal;
}

/* A point of a primitive, not yet placed. */
INLINE ShadePoint point_on_primitive(const KernelScene *scene, const Ray *ray, Hit hit)
{
    const uint material = FETCH(scene, primitives, hit.primitive).material;
    ShadePoint point = point_in_space(ray->origin + ray->direction * hit.t, ray->direction,
                                      material & MATERIAL_SHADER, ray->time);
    point.u = hit.u;
    point.v = hit.v;
    point.kind = hit_kind(scene, hit);
    point.primitive = hit.primitive;
    point.object = hit.object;
    point.smooth = (material & MATERIAL_SMOOTH) != 0;
    point.ray_length = hit.t;
    point.ray_flags = ray->flags;
    return point;
}

MAYBE_INLINE ShadePoint point_from_hit(const KernelScene *scene, const Ray *ray, Hit hit)
{
    ShadePoint point = point_on_primitive(scene, ray, hit);
    if (point.kind == PRIMITIVE_TRIANGLE) {
        point_setup_triangle(scene, &point);
    } else if (HAS(scene, FEATURE_CURVES) && point.kind == PRIMITIVE_CURVE) {
        point_setup_curve(scene, &point);
    } else if (HAS(scene, FEATURE_POINTS)) {
        const float3 center = cloud_point(scene, hit.object, hit.primitive, ray->time).xyz;
        point.geometric_normal = normalize_or(point.position - center, point.wo);
        point.normal = point.geometric_normal;
    }
    point.backfacing = dot(point.geometric_normal, point.wo) < 0.0f;
    if (point.backfacing) {
        point.geometric_normal = -point.geometric_normal;
        point.normal = -point.normal;
    }
    return point;
}

/* A ray that leaves a point. It skips the point's own primitive, and starts clear of the plane, on
 * the side that it heads for, so that it misses the neighbours too. */
INLINE Ray spawn_ray(const ShadePoint *point, float3 direction, uint flags)
{
    const float lift = copysign(point->clearance, dot(direction, point->geometric_normal));
    Ray ray = ray_from(point->position + point->geometric_normal * lift, direction, RAY_UNLIMITED,
                       flags, point->time);
    ray.source_primitive = point->primitive;
    ray.source_object = point->object;
    return ray;
}

#endif
