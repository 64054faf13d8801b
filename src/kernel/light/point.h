/* Sampling and intersecting point and spot lights, and the sun. */
#ifndef CLEAVE_KERNEL_LIGHT_POINT_H
#define CLEAVE_KERNEL_LIGHT_POINT_H

#include "kernel/light/sample.h"

/* `direction` is towards the light. */
INLINE float3 point_radiance(GLOBAL const LightData *light, float3 direction)
{
    if (light->type != LIGHT_SPOT) {
        return LOAD3(light->radiance);
    }
    const Frame to_light = {LOAD3(light->axis_u), LOAD3(light->axis_v), LOAD3(light->direction)};
    const float cosine = normalize3(frame_to_local(to_light, -direction)).z;
    const float t = saturate((cosine - light->falloff[0]) * light->falloff[1]);
    return LOAD3(light->radiance) * (t * t * (3.0f - 2.0f * t));
}

INLINE bool is_inside_spot(GLOBAL const LightData *light, float3 place)
{
    return length_squared(LOAD3(light->position) - place) < square(light->size[0]) &&
           light->type == LIGHT_SPOT && (light->flags & LIGHT_SPHERE);
}

/* The height of the cap that a ball covers; from inside, it covers everything. */
INLINE float sphere_cap_height(float radius, float distance_squared)
{
    const float sine_squared = fast_divide(square(radius), distance_squared);
    return sine_squared < 1.0f ? fast_divide(sine_squared, 1.0f + safe_sqrt(1.0f - sine_squared))
                               : 2.0f;
}

/* A `sampled` direction is known to meet the light, whatever rounding says. */
INLINE LightSample point_light_intersect(GLOBAL const LightData *light, float3 from,
                                         float3 direction, bool sampled)
{
    const float3 center = LOAD3(light->position) - from;
    const float radius = light->size[0];
    const float squared = dot(center, center);
    const float nearest = dot(center, direction);
    float distance = 0;
    float pdf = 0;
    bool meets = false;
    if (light->flags & LIGHT_SPHERE) {
        const float depth = square(radius) - length_squared(center - direction * nearest);
        distance = nearest + (squared > square(radius) ? -safe_sqrt(depth) : safe_sqrt(depth));
        pdf = cap_pdf(sphere_cap_height(radius, squared));
        meets = depth >= 0.0f;
    } else {
        distance = safe_divide(squared, nearest);
        pdf = safe_divide(square(distance) * distance, PI_F * square(radius) * fast_sqrt(squared));
        meets = length_squared(direction * distance - center) <= square(radius);
    }
    if (!(meets || sampled) || !(distance > 0.0f)) {
        return no_light();
    }
    /* In Cycles a spot has no cone inside its sphere. Only light samples find the side that is away
     * from its centre, and on a diffuse surface or in fog MIS gives those a half. */
    const float3 radiance = is_inside_spot(light, from)
                                ? LOAD3(light->radiance) * (nearest > 0.0f ? 1.0f : 0.5f)
                                : point_radiance(light, direction);
    return light_sample_of(direction, radiance, distance, pdf);
}

INLINE LightSample point_light_sample(GLOBAL const LightData *light, float3 from, float2 random)
{
    const float3 center = LOAD3(light->position) - from;
    const float radius = light->size[0];
    const float squared = dot(center, center);
    const float3 axis = normalize_or(center, vec3(0, 0, 1));
    if (radius == 0.0f) {
        return light_sample_of(axis, point_radiance(light, axis) * safe_divide(1.0f, squared),
                               sqrt(squared), 1);
    }
    const float2 disk = warp_disk(random) * radius;
    const float3 aside = light->flags & LIGHT_SPHERE
                             ? warp_cap(random, sphere_cap_height(radius, squared))
                             : normalize3(vec3(disk.x, disk.y, fast_sqrt(squared)));
    return point_light_intersect(light, from, frame_to_world(frame_around(axis), aside), true);
}

INLINE LightSample sun_light_sample(GLOBAL const LightData *light, float2 random)
{
    const float cap = light->size[0];
    return light_sample_of(sample_cap(-LOAD3(light->direction), cap, random),
                           LOAD3(light->radiance), RAY_UNLIMITED, cap > 0.0f ? cap_pdf(cap) : 1.0f);
}

INLINE LightSample sun_light_intersect(GLOBAL const LightData *light, float3 direction)
{
    if (!within_cap(direction, -LOAD3(light->direction), light->size[0])) {
        return no_light();
    }
    return light_sample_of(direction, LOAD3(light->radiance), RAY_UNLIMITED,
                           cap_pdf(light->size[0]));
}

#endif
