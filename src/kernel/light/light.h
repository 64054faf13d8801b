/* Sampling and intersecting a light of any type, and the shading point on it. */
#ifndef CLEAVE_KERNEL_LIGHT_LIGHT_H
#define CLEAVE_KERNEL_LIGHT_LIGHT_H

#include "kernel/light/area.h"
#include "kernel/light/point.h"
#include "kernel/light/triangle.h"
#include "kernel/light/world.h"

INLINE bool light_is_point(const KernelScene *scene, GLOBAL const LightData *light)
{
    return HAS(scene, FEATURE_POINT_LIGHTS) &&
           (light->type == LIGHT_POINT || light->type == LIGHT_SPOT);
}

INLINE bool light_is_area(const KernelScene *scene, GLOBAL const LightData *light)
{
    return HAS(scene, FEATURE_AREA_LIGHTS) && light->type == LIGHT_AREA;
}

INLINE bool light_is_triangle(const KernelScene *scene, GLOBAL const LightData *light)
{
    return HAS(scene, FEATURE_MESH_LIGHTS) && light->type == LIGHT_TRIANGLE;
}

INLINE bool light_is_distant(GLOBAL const LightData *light)
{
    return light->type == LIGHT_SUN || light->type == LIGHT_BACKGROUND;
}

/* Of a ball about its position that holds it. */
INLINE float light_radius(GLOBAL const LightData *light)
{
    return length(vec2(light->size[0], light->size[1]));
}

/* `primitive` is the triangle of a mesh light. */
INLINE LightSample light_sample(const KernelScene *scene, GLOBAL const LightData *light,
                                uint primitive, float3 from, uint region, float time, float2 random)
{
    if (light_is_point(scene, light)) {
        return point_light_sample(light, from, random);
    }
    if (light_is_area(scene, light)) {
        return area_light_sample(light, from, random);
    }
    if (light_is_triangle(scene, light)) {
        return triangle_light_sample(scene, light, primitive, from, time, random);
    }
    if (HAS(scene, FEATURE_SUN_LIGHTS) && light->type == LIGHT_SUN) {
        return sun_light_sample(light, random);
    }
    return world_light_sample(scene, light, region, random);
}

/* Where a ray meets a point, spot or area light. */
INLINE LightSample lamp_intersect(const KernelScene *scene, GLOBAL const LightData *light,
                                  const Ray *ray)
{
    if (light_is_point(scene, light)) {
        /* Fog inside a spot is left to light samples: so few rays scatter there that each would be
         * a firefly. */
        const bool from_fog =
            HAS(scene, FEATURE_VOLUME_SCATTER) && (ray->flags & RAY_VOLUME_SCATTER);
        return from_fog && is_inside_spot(light, ray->origin)
                   ? no_light()
                   : point_light_intersect(light, ray->origin, ray->direction, false);
    }
    if (light_is_area(scene, light)) {
        return area_light_intersect(light, ray->origin, ray->direction);
    }
    return no_light();
}

INLINE void point_setup_emitter(const KernelScene *scene, GLOBAL const LightData *light,
                                uint primitive, const Ray *ray, ShadePoint *point)
{
    const Corners corners = triangle_corners(scene, light->object, primitive, ray->time);
    const float3 across_u = cross(ray->direction, corners.c - corners.a);
    const float3 across_v = cross(corners.b - corners.a, ray->direction);
    const float scale = safe_divide(1.0f, dot(corners.b - corners.a, across_u));
    Hit hit = hit_miss(point->ray_length);
    hit.u = saturate(dot(point->position - corners.a, across_u) * scale);
    hit.v = saturate(dot(point->position - corners.a, across_v) * scale);
    hit.primitive = primitive;
    hit.object = light->object;
    *point = point_from_hit(scene, ray, hit);
}

/* An image on a lamp spans its rectangle, its cone or its disc, or wraps round its ball. */
INLINE float2 lamp_uv(const KernelScene *scene, GLOBAL const LightData *light, float3 offset,
                      const ShadePoint *point)
{
    if (light_is_area(scene, light)) {
        return vec2(dot(offset, LOAD3(light->axis_u)) / light->size[0],
                    dot(offset, LOAD3(light->axis_v)) / light->size[1]) *
                   0.5f +
               0.5f;
    }
    const Affine to_lamp = object_to_local(scene, light->object, point->time);
    if (light->type == LIGHT_POINT) {
        const float3 seen = normalize_or(affine_direction(to_lamp, point->normal), vec3(0, 0, 1));
        return vec2(0.5f - atan2(seen.x, seen.y) / TWO_PI_F, 1.0f - safe_acos(seen.z) / PI_F);
    }
    const float3 seen = affine_direction(to_lamp, point->wo);
    const float cosine = light->type == LIGHT_SPOT ? light->falloff[0] : 1.0f - light->size[0];
    const float sine = safe_sqrt(light->type == LIGHT_SPOT ? 1.0f - square(cosine)
                                                           : light->size[0] * (1.0f + cosine));
    return seen.xy * safe_divide(0.5f * cosine, -seen.z * sine) + 0.5f;
}

/* `offset` is from the lamp's centre. Its u and v are those of a triangle that has that UV. */
INLINE void point_setup_lamp(const KernelScene *scene, GLOBAL const LightData *light, float3 offset,
                             ShadePoint *point)
{
    if (light_is_area(scene, light)) {
        point->normal = LOAD3(light->direction);
    } else if (light_is_point(scene, light) && (light->flags & LIGHT_SPHERE) &&
               light->size[0] > 0.0f) {
        point->normal = normalize_or(offset, point->wo);
    }
    point->geometric_normal = point->normal;
    if (HAS(scene, FEATURE_LAMPS | FEATURE_SUN_LIGHTS)) {
        const float2 uv = lamp_uv(scene, light, offset, point);
        point->u = uv.y;
        point->v = 1.0f - uv.x - uv.y;
    }
}

/* The point of a light, `distance` along a ray, at which its shader runs. */
INLINE ShadePoint light_point(const KernelScene *scene, GLOBAL const LightData *light,
                              uint primitive, const Ray *ray, float distance)
{
    const bool distant = light_is_distant(light);
    ShadePoint point = point_in_space(ray->direction, ray->direction, light->shader, ray->time);
    point.object = light->type == LIGHT_BACKGROUND ? NONE : light->object;
    point.ray_length = distant ? FLT_MAX : distance;
    if (!distant) {
        point.position = ray->origin + ray->direction * distance;
    } else if (light->type == LIGHT_SUN) {
        point.position = -ray->direction;
    }
    const float3 offset = point.position - LOAD3(light->position);
    if (light_is_triangle(scene, light)) {
        point_setup_emitter(scene, light, primitive, ray, &point);
    } else if (light->type != LIGHT_BACKGROUND) {
        point_setup_lamp(scene, light, offset, &point);
    }
    return point;
}

#endif
