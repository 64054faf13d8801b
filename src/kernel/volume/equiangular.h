/* Distances along a ray that are uniform in angle as seen from a light, which cancels its falloff
 * (Kulla and Fajardo 2012, "Importance Sampling Techniques for Path Tracing in Participating
 * Media"). */
#ifndef CLEAVE_KERNEL_VOLUME_EQUIANGULAR_H
#define CLEAVE_KERNEL_VOLUME_EQUIANGULAR_H

#include "kernel/light/light.h"
#include "kernel/light/receiver.h"
#include "kernel/volume/march.h"

typedef struct Equiangular {
    float nearest, height; /* Of the light from the ray; the height is 0 when there is none. */
    float first_angle, angles;
} Equiangular;

INLINE Equiangular equiangular_from(const Ray *ray, March march, float3 light, float radius)
{
    const float3 offset = light - ray->origin;
    const float nearest = dot(offset, ray->direction);
    const float height =
        sqrt(length_squared(offset - ray->direction * nearest) + 0.25f * square(radius));
    const float first = atan2(march.start - nearest, height);
    const float angles = atan2(march.end - nearest, height) - first;
    const Equiangular equiangular = {nearest, angles > 1e-3f ? height : 0.0f, first, angles};
    return equiangular;
}

/* Any light will do to aim at, as the medium's own sampling covers the whole ray. */
INLINE Equiangular equiangular_for_march(const KernelScene *scene, const Path *path, March march)
{
    const Equiangular none = {0, 0, 0, 0};
    if (!HAS(scene, FEATURE_LAMPS | FEATURE_MESH_LIGHTS) || !scene->params->lights.count) {
        return none;
    }
    const float t =
        march.end < VOLUME_HORIZON ? mix(march.start, march.end, march.jitter) : march.start;
    const LightChoice choice =
        choose_light(scene,
                     receiver_at(scene, path->ray.origin + path->ray.direction * t, splat3(0), true,
                                 path->region),
                     path_random(scene, path, SET_VOLUME_LIGHT).w);
    if (!(choice.probability > 0.0f)) {
        return none;
    }
    GLOBAL const LightData *light = &FETCH(scene, lights, choice.light);
    if (light_is_distant(light)) {
        return none;
    }
    return equiangular_from(&path->ray, march, LOAD3(light->position), light_radius(light));
}

INLINE float equiangular_sample(Equiangular equiangular, March march, float random)
{
    return clamp(equiangular.nearest + equiangular.height * tan(equiangular.first_angle +
                                                                random * equiangular.angles),
                 march.start, march.end);
}

INLINE float equiangular_pdf(Equiangular equiangular, float t)
{
    return equiangular.height /
           (equiangular.angles * (square(equiangular.height) + square(t - equiangular.nearest)));
}

#endif
