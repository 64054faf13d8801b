/* Baking: a pixel is a texel of a UV map, and its ray looks straight down at the surface there. */
#ifndef CLEAVE_KERNEL_CAMERA_BAKE_H
#define CLEAVE_KERNEL_CAMERA_BAKE_H

#include "kernel/camera/generate.h"
#include "kernel/geometry/attribute.h"
#include "kernel/geometry/surface.h"

/* Samples stay this far inside their triangle, so that the ray does not slip past its edge. */
#define BAKE_INSET 1e-3f

INLINE float2 corner_uv(const KernelScene *scene, ShadePoint point, float u, float v)
{
    point.u = u;
    point.v = v;
    return point_uv(scene, &point);
}

/* The ray's t_max is 0 at a texel that no triangle covers. */
INLINE CameraRay bake_ray(const KernelScene *scene, uint pixel, float2 random)
{
    CONSTANT const CameraParams *camera = &scene->params->camera;
    const uint entry =
        scene->params->film.bake_map + 2 * ((pixel >> 16) * camera->width + (pixel & 0xffffU));
    CameraRay made = {ray_from(splat3(0), vec3(0, 0, 1), 0, RAY_CAMERA, 0.5f), 0, 0};
    Hit hit = hit_nothing(0);
    hit.object = FETCH(scene, texels, entry);
    hit.primitive = FETCH(scene, texels, entry + 1);
    if (hit.object == NONE) {
        return made;
    }
    ShadePoint point = point_on_primitive(scene, &made.ray, hit);
    const float2 size = vec2(camera->width, camera->height);
    const float2 first = corner_uv(scene, point, 0, 0) * size;
    const float2 b = corner_uv(scene, point, 1, 0) * size - first;
    const float2 c = corner_uv(scene, point, 0, 1) * size - first;
    const float2 place = vec2(pixel & 0xffffU, camera->height - 1 - (pixel >> 16)) - first + random;
    const float area = b.x * c.y - b.y * c.x;
    const float u = safe_divide(place.x * c.y - place.y * c.x, area);
    const float v = safe_divide(b.x * place.y - b.y * place.x, area);
    const float3 weights = fmax(vec3(1.0f - u - v, u, v), splat3(BAKE_INSET));
    point.u = weights.y / sum3(weights);
    point.v = weights.z / sum3(weights);
    place_on_triangle(scene, &point);

    float3 up = point.normal;
    if (dot(up, point.true_normal) < 0.25f) {
        up = point.true_normal;
    }
    const float3 across = corners_cross(triangle_corners(scene, hit.object, hit.primitive, 0.5f));
    made.width = safe_sqrt(safe_divide(length(across), fabs(area)));
    const float height = fmax(16.0f * point.clearance, 1e-4f * made.width);
    made.ray = ray_from(point.position + up * height, -up, RAY_UNLIMITED, RAY_CAMERA, 0.5f);
    return made;
}

#endif
