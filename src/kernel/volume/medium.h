/* The medium along a ray. */
#ifndef CLEAVE_KERNEL_VOLUME_MEDIUM_H
#define CLEAVE_KERNEL_VOLUME_MEDIUM_H

#include "kernel/closure/phase.h"
#include "kernel/shader/interpreter.h"
#include "kernel/volume/march.h"

/* An optical depth that lets a billionth through. */
#define OPAQUE_DEPTH 21.0f
#define ROULETTE_DEPTH 3.0f

/* Coefficients a unit of length. */
typedef struct Medium {
    float3 extinction, scattering, emission;
} Medium;

INLINE ShadePoint medium_point(const KernelScene *scene, const Path *path, float t)
{
    const Ray *ray = &path->ray;
    ShadePoint point =
        point_in_space(ray->origin + ray->direction * t, ray->direction, 0, ray->time);
    point.ray_length = t;
    point_set_path(scene, path, &point);
    return point;
}

/* Adds up every volume that the path is in. */
NOINLINE Medium medium_at(const KernelScene *scene, const Path *path, float t, Closures *closures)
{
    ShadePoint point = medium_point(scene, path, t);
    VolumeStack left = path->volumes;
    for (uint entry = volume_stack_pop(&left); entry; entry = volume_stack_pop(&left)) {
        point.object = scene->volumes[entry].object;
        point.shader = scene->volumes[entry].shader;
        const uint seen_by = point.object == NONE ? scene->params->world.visibility | RAY_SHADOW
                                                  : scene->objects[point.object].visibility;
        if ((seen_by & ray_visibility(path->ray.flags)) &&
            (point.object == NONE || !catcher_path_ignores(scene, path->ray.flags, point.object))) {
            shader_run(scene, &point, scene->shaders[point.shader].volume, RUN_VOLUME, closures);
        }
    }
    const Medium medium = {fmax(closures->extinction, splat3(0)), closures_scattering(closures),
                           closures->emission};
    return medium;
}

INLINE float3 transmittance_of(float3 depth)
{
    return vec3(fast_exp(-depth.x), fast_exp(-depth.y), fast_exp(-depth.z));
}

/* Russian roulette, on a march that has little light left and further to go. */
INLINE float3 transmittance_roulette(const KernelScene *scene, March *march, float3 depth)
{
    const float excess = min3(depth) - ROULETTE_DEPTH;
    if (!HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) || !(excess > 0.0f) || !march_continues(march)) {
        return depth;
    }
    return random_next_float(&march->random) < fast_exp(-excess) ? depth - excess : splat3(1e9f);
}

/* What is left of light that crosses from the ray's start to `end`. */
MAYBE_INLINE float3 medium_transmittance(const KernelScene *scene, const Path *path, float end)
{
    if (!in_volume(scene, path->volumes)) {
        return splat3(1);
    }
    const Path copy = *path; /* So that the caller's path can stay in registers. */
    March march = march_over(scene, &copy, end, path_random(scene, &copy, SET_AMBIENT).w);
    float3 depth = splat3(0);
    while (march_continues(&march) && min3(depth) < OPAQUE_DEPTH) {
        const MarchStep step = march_next(scene, &copy, &march);
        if (step.probe >= 0.0f) {
            Closures closures = closures_empty(0, 0);
            const float3 extinction = medium_at(scene, &copy, step.probe, &closures).extinction;
            depth += extinction * step_lengths(scene, step, extinction);
            depth = transmittance_roulette(scene, &march, depth);
        }
    }
    return transmittance_of(depth);
}

#endif
