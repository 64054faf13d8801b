/* Sampling emissive triangles, by solid angle when they are near and by area otherwise. */
#ifndef CLEAVE_KERNEL_LIGHT_TRIANGLE_H
#define CLEAVE_KERNEL_LIGHT_TRIANGLE_H

#include "kernel/geometry/surface.h"
#include "kernel/light/sample.h"
#include "kernel/light/spherical_triangle.h"

/* A triangle as seen from a point, which is the origin here. */
typedef struct TriangleView {
    Corners corners;
    float3 normal; /* Away from the point. */
    float height;  /* Of its plane; not positive when the point sees no side that is sampled. */
    float area;
    float solid_angle; /* 0 to sample by area. */
    float clearance;
} TriangleView;

INLINE Corners corners_normalize(Corners corners)
{
    const Corners seen = {normalize3(corners.a), normalize3(corners.b), normalize3(corners.c)};
    return seen;
}

MAYBE_INLINE TriangleView triangle_view(const KernelScene *scene, GLOBAL const LightData *light,
                                        uint primitive, float3 from, float time)
{
    const Corners world = triangle_corners(scene, light->object, primitive, time);
    const Corners corners = {world.a - from, world.b - from, world.c - from};
    const float3 front = triangle_geometric_normal(scene, light->object, world);
    const float height = dot(front, corners.a);
    TriangleView view = {corners,
                         front * copysign(1.0f, height),
                         fabs(height),
                         0.5f * fabs(dot(corners_cross(world), front)),
                         0,
                         position_error_bound(corners_magnitude(world), front)};
    if (!(light->flags & (height < 0.0f ? LIGHT_FRONT : LIGHT_BACK)) ||
        view.height <= 2.0f * view.clearance) {
        view.height = 0;
    } else if (view.area > MIN_SOLID_ANGLE * square(height)) {
        const float angle = solid_angle(corners_normalize(corners));
        view.solid_angle = angle > MIN_SOLID_ANGLE ? angle : 0.0f;
    }
    return view;
}

INLINE float triangle_view_pdf(const TriangleView *view, float distance)
{
    if (view->height <= 0.0f || view->area <= 0.0f) {
        return 0;
    }
    return view->solid_angle > 0.0f
               ? fast_divide(1.0f, view->solid_angle)
               : fast_divide(square(distance), view->area) * fast_divide(distance, view->height);
}

/* The distance stops short of the triangle, so that it does not shadow itself. */
INLINE LightSample triangle_light_sample(const KernelScene *scene, GLOBAL const LightData *light,
                                         uint primitive, float3 from, float time, float2 random)
{
    const TriangleView view = triangle_view(scene, light, primitive, from, time);
    if (view.height <= 0.0f) {
        return no_light();
    }
    const float2 weights = warp_triangle(random);
    float3 offset = corners_interpolate(view.corners, weights.x, weights.y);
    if (view.solid_angle > 0.0f) {
        offset = sample_spherical_triangle(corners_normalize(view.corners),
                                           random.x * view.solid_angle, random.y);
        offset *= safe_divide(view.height, dot(offset, view.normal));
    }
    const float distance = sqrt(dot(offset, offset));
    return light_sample_of(offset * safe_divide(1.0f, distance), LOAD3(light->radiance),
                           distance * (1.0f - 2.0f * view.clearance / view.height),
                           triangle_view_pdf(&view, distance));
}

#endif
