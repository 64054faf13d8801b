/* The first stage: a path for one sample of one pixel. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_CAMERA_PATH_H
#define CLEAVE_KERNEL_INTEGRATOR_CAMERA_PATH_H

#include "kernel/camera/bake.h"
#include "kernel/state/path.h"

INLINE Path path_start(const KernelScene *scene, uint pixel, uint sample)
{
    const bool catcher_only = HAS(scene, FEATURE_SHADOW_CATCHER) && (sample & SAMPLE_CATCHER_ONLY);
    sample -= catcher_only ? SAMPLE_CATCHER_ONLY : 0;
    Path path = {.throughput = splat3(1),
                 .pixel = pixel,
                 .sample = sample,
                 .survival = SURVIVAL_ONE,
                 .min_pdf = FLT_MAX,
                 .light = NONE,
                 .volumes = volume_stack_of_camera(scene)};
    float2 lens = vec2(0.5f, 0.5f);
    if (scene->params->camera.aperturesize > 0.0f) {
        lens = path_random(scene, &path, SET_LENS).xy;
    }
    float3 film = path_random(scene, &path, SET_FILM).xyz;
    if (sample ==
        0) { /* As in Cycles: depths and indices come from here, and must not be ragged. */
        film = vec3(0.5f, 0.5f, film.z);
    }
    const CameraRay made = HAS(scene, FEATURE_BAKE) ? bake_ray(scene, pixel, film.xy)
                                                    : camera_ray(scene, pixel, film, lens);
    path.ray = made.ray;
    path.ray.flags |=
        PATH_SKIP_MIS | PATH_TRANSPARENT_BACKGROUND | (catcher_only ? PATH_CATCHER_ONLY : 0);
    path.width = made.width;
    path.spread = made.spread;
    if (made.ray.t_max <= 0.0f) { /* Outside a fisheye's circle: black. */
        path.throughput = splat3(0);
    }
    return path;
}

#endif
