/* From a hit to the point that is shaded, and from that point to the start of the next ray. */
#ifndef CLEAVE_KERNEL_GEOMETRY_SURFACE_H
#define CLEAVE_KERNEL_GEOMETRY_SURFACE_H

#include "kernel/bvh/ray.h"
#include "kernel/geometry/curve.h"
#include "kernel/geometry/point.h"
#include "kernel/geometry/triangle.h"

/* A point on no surface, seen along `direction`. The path's own fields are zero. */
INLINE ShadePoint point_in_space(float3 position, float3 direction, uint shader, float time)
{
    const ShadePoint point = {.position = position,
                              .normal = -direction,
                              .true_normal = -direction,
                              .view = -direction,
                              .kind = PRIMITIVE_NONE,
                              .primitive = NONE,
                              .object = NONE,
                              .shader = shader,
                              .time = time};
    return point;
}

/* How far rounding may have put a point from a plane through coordinates of size `magnitude`:
 * four units in the last place of those across it, and a trace of those along it. */
INLINE float rounding_clearance(float3 magnitude, float3 normal)
{
    return dot(magnitude, fabs(normal)) * 0x1p-21f + max3(magnitude) * 0x1p-26f;
}

INLINE float3 corners_magnitude(Corners corners)
{
    return fmax(fmax(fabs(corners.a), fabs(corners.b)), fabs(corners.c));
}

/* The place at (u, v), but a few units of rounding away from the edges. Far from the origin, a
 * point on an edge could otherwise be rounded to the far side of the wall that meets it there. */
INLINE float3 place_within(Corners corners, float u, float v)
{
    const float3 position = corners_blend(corners, u, v);
    const float3 edges = vec3(sum3(fabs(corners.c - corners.b)), sum3(fabs(corners.c - corners.a)),
                              sum3(fabs(corners.b - corners.a)));
    const float3 margins =
        edges * fast_divide(max3(fabs(position)) * 0x1p-21f, max3(fabs(corners_cross(corners))));
    const float3 weights = vec3(1.0f - u - v, u, v);
    if (!(min3(weights - margins) < 0.0f)) {
        return position;
    }
    const float3 moved = fmax(weights, fmin(margins, splat3(0.25f)));
    return corners_blend(corners, fast_divide(moved.y, sum3(moved)),
                         fast_divide(moved.z, sum3(moved)));
}

/* Places a point on the front of its triangle, from its u and v. */
REPEATED void place_on_triangle(const KernelScene *scene, ShadePoint *point)
{
    const Corners corners = triangle_corners(scene, point->object, point->primitive, point->time);
    point->position = place_within(corners, point->u, point->v);
    point->true_normal = triangle_front(scene, point->object, corners);
    point->normal = point->true_normal;
    if (point->smooth) {
        point->normal = triangle_smooth_normal(scene, point->object, point->primitive, point->u,
                                               point->v, point->time, point->true_normal);
    }
    float3 magnitude = corners_magnitude(corners);
    if (object_is_instanced(scene, point->object)) { /* Rays are rounded on their way in, too. */
        magnitude +=
            fabs(affine_translation(object_to_world(scene, point->object, point->time))) * 2.0f;
    }
    point->clearance = rounding_clearance(magnitude, point->true_normal);
}

/* A ribbon is flat, but is shaded as the round strand that it stands for. */
INLINE void place_on_curve(const KernelScene *scene, ShadePoint *point)
{
    const float3 tangent =
        curve_tangent(scene, point->object, point->primitive, point->u, point->time);
    const float3 side = unit_or(cross(tangent, point->view), frame_around(tangent).x);
    const uint style = FETCH(scene, primitives, point->primitive).vertex[1];
    if (style & SEGMENT_RIBBON) {
        point->normal = side * point->v + cross(side, tangent) * safe_sqrt(1.0f - square(point->v));
        return;
    }
    float3 center =
        segment_at(segment_stored(scene, point->object, point->primitive, point->time), point->u)
            .xyz;
    if (object_is_instanced(scene, point->object)) {
        center = affine_point(object_to_world(scene, point->object, point->time), center);
    }
    const float3 outwards = point->position - center;
    const float along = style & SEGMENT_STRAIGHT ? 0.0f : dot(outwards, tangent);
    point->normal = unit_or(outwards - tangent * along, point->view);
    /* The straight pieces that rays hit stray a little from the strand: keep to the side hit. */
    const float3 facing = point->view * (point->v > 0.0f ? -1.0f : 1.0f);
    point->normal =
        unit_or(point->normal + facing * fmax(1e-3f - dot(point->normal, facing), 0.0f), facing);
    point->v = 0;
    point->true_normal = point->normal;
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

REPEATED ShadePoint point_from_hit(const KernelScene *scene, const Ray *ray, Hit hit)
{
    ShadePoint point = point_on_primitive(scene, ray, hit);
    if (point.kind == PRIMITIVE_TRIANGLE) {
        place_on_triangle(scene, &point);
    } else if (HAS(scene, FEATURE_CURVES) && point.kind == PRIMITIVE_CURVE) {
        place_on_curve(scene, &point);
    } else if (HAS(scene, FEATURE_POINTS)) {
        const float3 center = cloud_point(scene, hit.object, hit.primitive, ray->time).xyz;
        point.true_normal = unit_or(point.position - center, point.view);
        point.normal = point.true_normal;
    }
    point.backfacing = dot(point.true_normal, point.view) < 0.0f;
    if (point.backfacing) {
        point.true_normal = -point.true_normal;
        point.normal = -point.normal;
    }
    return point;
}

/* A ray that leaves a point. It skips the point's own primitive, and starts clear of the plane, on
 * the side that it heads for, so that it misses the neighbours too. */
INLINE Ray ray_leaving(const ShadePoint *point, float3 direction, uint flags)
{
    const float lift = copysign(point->clearance, dot(direction, point->true_normal));
    Ray ray = ray_from(point->position + point->true_normal * lift, direction, RAY_UNLIMITED, flags,
                       point->time);
    ray.source_primitive = point->primitive;
    ray.source_object = point->object;
    return ray;
}

#endif
