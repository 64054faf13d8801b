/* Ray generation for baking. A pixel is a texel of a UV map or a given point on a triangle, and
 * its ray starts just above the surface there. */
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

/* Where a pixel's sample falls on its triangle, and the triangle's area in pixels, doubled. */
typedef struct BakeLocation {
    float u, v, area;
} BakeLocation;

INLINE BakeLocation bake_texel_location(const KernelScene *scene, ShadePoint point, uint pixel,
                                        float2 random)
{
    CONSTANT const CameraParams *camera = &scene->params->camera;
    const float2 size = vec2(camera->width, camera->height);
    const float2 first = corner_uv(scene, point, 0, 0) * size;
    const float2 b = corner_uv(scene, point, 1, 0) * size - first;
    const float2 c = corner_uv(scene, point, 0, 1) * size - first;
    const float2 place = vec2(pixel & 0xffffU, camera->height - 1 - (pixel >> 16)) - first + random;
    const float area = b.x * c.y - b.y * c.x;
    const BakeLocation spot = {safe_divide(place.x * c.y - place.y * c.x, area),
                               safe_divide(b.x * place.y - b.y * place.x, area), area};
    return spot;
}

INLINE float2 table_pair(const KernelScene *scene, uint at)
{
    return vec2(as_float(FETCH(scene, texels, at)), as_float(FETCH(scene, texels, at + 1)));
}

INLINE BakeLocation bake_point_location(const KernelScene *scene, uint entry, float2 random)
{
    const float2 by_x = table_pair(scene, entry + 4);
    const float2 by_y = table_pair(scene, entry + 6);
    const float2 place =
        table_pair(scene, entry + 2) + by_x * (random.x - 0.5f) + by_y * (random.y - 0.5f);
    const BakeLocation spot = {place.x, place.y,
                               safe_divide(1.0f, by_x.x * by_y.y - by_x.y * by_y.x)};
    return spot;
}

/* Bends a direction that lies less than 0.2 above a plane up to that, as Cycles does. */
INLINE float3 lifted(float3 direction, float3 normal)
{
    return normalize_or(direction + normal * fmax(0.2f - dot(direction, normal), 0.0f), normal);
}

/* The direction that a point is seen from. */
INLINE float3 bake_view_direction(const KernelScene *scene, const ShadePoint *point)
{
    if (scene->params->film.bake_view != BAKE_VIEW_CAMERA) {
        return dot(point->normal, point->geometric_normal) < 0.25f ? point->geometric_normal
                                                                   : point->normal;
    }
    const Affine to_world = LOAD_AFFINE(scene->params->camera.to_world);
    const float3 back = scene->params->camera.type == CAMERA_ORTHOGRAPHIC
                            ? affine_direction(to_world, vec3(0, 0, -1))
                            : affine_point(to_world, splat3(0)) - point->position;
    const float3 toward = normalize_or(back, point->normal);
    /* The further a surface is turned away, the more it is seen along its normal. */
    const float away = fmax(-dot(toward, point->normal), 0.0f);
    const float3 viewer = normalize_or(
        lifted(toward, point->normal) * (1.0f - away) + point->normal * away, point->normal);
    return dot(viewer, point->geometric_normal) < 0.05f ? lifted(viewer, point->geometric_normal)
                                                        : viewer;
}

/* The ray's t_max is 0 at a texel that no triangle covers. */
INLINE CameraRay bake_ray(const KernelScene *scene, uint pixel, float2 random)
{
    CONSTANT const FilmParams *film = &scene->params->film;
    const uint place = (pixel >> 16) * scene->params->camera.width + (pixel & 0xffffU);
    const uint entry = film->bake_map + (film->bakes_points ? BAKE_POINT_WORDS : 2) * place;
    CameraRay made = {ray_from(splat3(0), vec3(0, 0, 1), 0, RAY_CAMERA, 0.5f), 0, 0};
    Hit hit = hit_miss(0);
    hit.object = FETCH(scene, texels, entry);
    hit.primitive = FETCH(scene, texels, entry + 1);
    if (hit.object == NONE) {
        return made;
    }
    ShadePoint point = point_on_primitive(scene, &made.ray, hit);
    const BakeLocation spot = film->bakes_points ? bake_point_location(scene, entry, random)
                                                 : bake_texel_location(scene, point, pixel, random);
    const float3 weights = fmax(vec3(1.0f - spot.u - spot.v, spot.u, spot.v), splat3(BAKE_INSET));
    point.u = weights.y / sum3(weights);
    point.v = weights.z / sum3(weights);
    point_setup_triangle(scene, &point);
    if (film->bake_view == BAKE_VIEW_WORLD) { /* Too short a ray to meet anything. */
        made.ray = ray_from(splat3(0), normalize_or(point.position, point.normal), 1e-20f,
                            RAY_CAMERA, 0.5f);
        return made;
    }
    const float3 up = bake_view_direction(scene, &point);
    const float3 across = corners_cross(triangle_corners(scene, hit.object, hit.primitive, 0.5f));
    made.width = safe_sqrt(safe_divide(length(across), fabs(spot.area)));
    const float height =
        fmax(16.0f * point.clearance, 1e-4f * made.width) / dot(up, point.geometric_normal);
    /* What lies behind a given point is left out, as in Cycles. */
    const float reach = film->bakes_points ? 2.0f * height : RAY_UNLIMITED;
    made.ray = ray_from(point.position + up * height, -up, reach, RAY_CAMERA, 0.5f);
    return made;
}

#endif
