/* A coarse mesh with smooth normals shadows itself in blocks where light grazes it. Shadow rays
 * there start on the curved surface that the normals imply (after Hanika 2021, "Hacking the Shadow
 * Terminator"), by the amounts that Cycles' geometry offset gives. */
#ifndef CLEAVE_KERNEL_GEOMETRY_TERMINATOR_H
#define CLEAVE_KERNEL_GEOMETRY_TERMINATOR_H

#include "kernel/geometry/point.h"
#include "kernel/geometry/triangle.h"

/* How high above `position` one corner's tangent plane can be, over the whole triangle. */
INLINE float corner_headroom(float3 position, float3 corner, float3 normal, float3 second,
                             float3 third)
{
    const float rise = fmax(fmax(dot(second - corner, normal), dot(third - corner, normal)), 0.0f);
    return fmax(dot(corner - position, normal) + rise, 0.0f);
}

/* From the flat triangle to the curved surface, on the side of `towards`. */
INLINE float3 smooth_surface_step(const KernelScene *scene, const ShadePoint *point, float3 towards)
{
    const Corners p = triangle_stored(scene, point->object, point->primitive, point->time);
    const Corners n = triangle_normals(scene, point->object, point->primitive, point->time);
    const float3 position = corners_blend(p, point->u, point->v);
    float3 normal = corners_blend(n, point->u, point->v);
    if (object_is_instanced(scene, point->object)) {
        normal = affine_direction(object_to_world(scene, point->object, point->time), normal);
    }
    const float side = dot(normal, towards) > 0.0f ? 1.0f : -1.0f;
    const float w = 1.0f - point->u - point->v;
    const float parabola = w * point->u * dot(n.a - n.b, p.a - p.b) +
                           w * point->v * dot(n.a - n.c, p.a - p.c) +
                           point->u * point->v * dot(n.b - n.c, p.b - p.c);
    const float3 headroom = vec3(corner_headroom(position, p.a, n.a * side, p.b, p.c),
                                 corner_headroom(position, p.b, n.b * side, p.a, p.c),
                                 corner_headroom(position, p.c, n.c * side, p.a, p.b));
    return normal * (side * fmax(min3(headroom), 0.5f * side * parabola));
}

/* What to add to the start of a shadow ray. */
INLINE float3 terminator_offset(const KernelScene *scene, const ShadePoint *point, float3 direction)
{
    if (!point->smooth || point->kind != PRIMITIVE_TRIANGLE) {
        return splat3(0);
    }
    const float cutoff = scene->objects[point->object].terminator_geometry_offset;
    const float smooth_cosine = dot(point->normal, direction);
    const float3 towards = point->true_normal * (smooth_cosine < 0.0f ? -1.0f : 1.0f);
    const float flat_cosine = dot(towards, direction);
    const float margin = fabs(smooth_cosine) < cutoff
                             ? 2.0f * cutoff - flat_cosine - fabs(smooth_cosine)
                             : cutoff - flat_cosine;
    if (cutoff <= 0.0f || margin <= 0.0f) {
        return splat3(0);
    }
    return smooth_surface_step(scene, point, towards) * fmin(fast_divide(margin, cutoff), 1.0f);
}

#endif
