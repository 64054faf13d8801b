/* The medium along a ray. It is taken as uniform over each step of a march, and measured at one
 * random place in each; a medium that is uniform throughout takes one step and is exact. */
#ifndef CLEAVE_KERNEL_VOLUME_MEDIUM_H
#define CLEAVE_KERNEL_VOLUME_MEDIUM_H

#include "kernel/closure/phase.h"
#include "kernel/integrator/path.h"
#include "kernel/shader/run.h"

/* An optical depth that lets a billionth through. */
#define OPAQUE_DEPTH 21.0f

/* Coefficients a unit of length. */
typedef struct Medium {
    float3 extinction, scattering, emission;
} Medium;

typedef struct March {
    float start, end; /* Along the ray. */
    float step;
    uint steps;
    float jitter;
} March;

INLINE ShadePoint medium_point(const KernelScene *scene, const Path *path, float t)
{
    const Ray *ray = &path->ray;
    ShadePoint point =
        point_in_space(ray->origin + ray->direction * t, ray->direction, 0, ray->time);
    point.ray_length = t;
    path_reaches(scene, path, &point);
    return point;
}

/* Adds up every volume that the path is in. */
OUTLINE Medium medium_at(const KernelScene *scene, const Path *path, float t, Closures *closures)
{
    ShadePoint point = medium_point(scene, path, t);
    VolumeStack left = path->volumes;
    for (uint entry = volumes_pop(&left); entry; entry = volumes_pop(&left)) {
        point.object = scene->volumes[entry].object;
        point.shader = scene->volumes[entry].shader;
        const uint seen_by = point.object == NONE ? scene->params->world.visibility | RAY_SHADOW
                                                  : scene->objects[point.object].visibility;
        if ((seen_by & ray_visibility(path->ray.flags)) &&
            (point.object == NONE || !twin_ignores(scene, path->ray.flags, point.object))) {
            shader_run(scene, &point, scene->shaders[point.shader].volume, RUN_VOLUME, closures);
        }
    }
    const Medium medium = {fmax(closures->extinction, splat3(0)), closures_scattering(closures),
                           closures->emission};
    return medium;
}

/* A varying medium without end is followed for as many steps as are allowed. */
INLINE March march_over(const KernelScene *scene, const Path *path, float end, float jitter)
{
    float step = RAY_UNLIMITED;
    VolumeStack left = path->volumes;
    for (uint entry = volumes_pop(&left); entry; entry = volumes_pop(&left)) {
        step = fmin(step, scene->volumes[entry].step);
    }
    const float most = (float)scene->params->integrator.volume_max_steps;
    March march = {path->ray.t_min, end, 0, 1, jitter};
    if (end >= RAY_UNLIMITED) {
        march.end = fmin(end, march.start + step * most);
    }
    march.steps = (uint)clamp(ceil((march.end - march.start) / step), 1.0f, most);
    march.step = (march.end - march.start) / (float)march.steps;
    return march;
}

/* Where the medium of a step is measured. */
INLINE float march_probe(March march, uint step)
{
    return march.start + ((float)step + march.jitter) * fmin(march.step, 1e9f);
}

INLINE float3 decay(float3 depth)
{
    return vec3(fast_exp(-depth.x), fast_exp(-depth.y), fast_exp(-depth.z));
}

/* What is left of light that crosses from the ray's start to `end`. */
REPEATED float3 medium_transmittance(const KernelScene *scene, const Path *path, float end)
{
    if (!in_volume(scene, path->volumes)) {
        return splat3(1);
    }
    const Path copy = *path; /* So that the caller's path can stay in registers. */
    const March march = march_over(scene, &copy, end, path_random(scene, &copy, SET_AMBIENT).w);
    float3 depth = splat3(0);
    for (uint step = 0; step < march.steps && min3(depth) < OPAQUE_DEPTH; step++) {
        Closures closures = closures_empty(0, 0);
        depth +=
            medium_at(scene, &copy, march_probe(march, step), &closures).extinction * march.step;
    }
    return decay(depth);
}

#endif
