/* The media whose coefficients are known without running a shader. */
#ifndef CLEAVE_KERNEL_VOLUME_CONSTANT_H
#define CLEAVE_KERNEL_VOLUME_CONSTANT_H

#include "kernel/state/path.h"

/* Coefficients a unit of length. */
typedef struct Medium {
    float3 extinction, scattering, emission;
} Medium;

INLINE float3 transmittance_of(float3 depth)
{
    return vec3(fast_exp(-depth.x), fast_exp(-depth.y), fast_exp(-depth.z));
}

INLINE bool volume_is_visible(const KernelScene *scene, GLOBAL const VolumeData *volume,
                              uint ray_flags)
{
    if (volume->object == NONE) {
        return (scene->params->world.visibility | RAY_SHADOW) & ray_visibility(ray_flags);
    }
    return (FETCH(scene, objects, volume->object).visibility & ray_visibility(ray_flags)) &&
           !catcher_path_ignores(scene, ray_flags, volume->object);
}

INLINE bool volume_is_constant(const KernelScene *scene, GLOBAL const VolumeData *volume)
{
    return !HAS(scene, FEATURE_VOLUME_SHADERS) ||
           (HAS(scene, FEATURE_VOLUME_SLABS) && (volume->flags & VOLUME_CONSTANT));
}

INLINE bool volumes_need_shaders(const KernelScene *scene, VolumeStack volumes)
{
    while (HAS(scene, FEATURE_VOLUME_SHADERS) && in_volume(scene, volumes)) {
        if (!volume_is_constant(scene, &scene->volumes[volume_stack_pop(scene, &volumes)])) {
            return true;
        }
    }
    return false;
}

/* The sum of the constant volumes that a path is in. */
INLINE Medium constant_medium(const KernelScene *scene, const Path *path)
{
    Medium sum = {splat3(0), splat3(0), splat3(0)};
    for (VolumeStack left = path->volumes;
         HAS(scene, FEATURE_VOLUME_SLABS) && in_volume(scene, left);) {
        GLOBAL const VolumeData *volume = &scene->volumes[volume_stack_pop(scene, &left)];
        if (volume_is_visible(scene, volume, path->ray.flags)) {
            sum.extinction += LOAD3(volume->extinction);
            sum.scattering += LOAD3(volume->scattering);
            sum.emission += LOAD3(volume->emission);
        }
    }
    sum.extinction = nonnegative3(sum.extinction);
    return sum;
}

/* What the constant volumes leave of light that crosses from the ray's start to `end`. */
INLINE float3 constant_transmittance(const KernelScene *scene, const Path *path, float end)
{
    if (!HAS(scene, FEATURE_VOLUME_SLABS) || !in_volume(scene, path->volumes)) {
        return splat3(1);
    }
    return transmittance_of(constant_medium(scene, path).extinction * (end - path->ray.t_min));
}

/* A shadow ray that escapes was in no closed mesh. Uniform ones in points go on dimming it, as in
 * Cycles; a scene whose volumes are in those has FEATURE_VOLUME_SETS. */
INLINE void shadow_leave_open_volumes(const KernelScene *scene, Path *shadow, Hit hit)
{
    if (hit.primitive == NONE && shadow->ray.t_max >= RAY_UNLIMITED) {
        VolumeStack left = shadow->volumes;
        shadow->volumes = volume_stack_of_world(scene);
        while (HAS(scene, FEATURE_VOLUME_SETS) && in_volume(scene, left)) {
            const uint entry = volume_stack_pop(scene, &left);
            const uint object = scene->volumes[entry].object;
            if (object != NONE && !scene->volumes[entry].side &&
                (FETCH(scene, objects, object).flags & OBJECT_KIND) != PRIMITIVE_TRIANGLE) {
                volume_stack_push(scene, &shadow->volumes, entry);
            }
        }
    }
}

/* Dims a shadow ray that has hit nothing, and is in no volume that needs a shader. */
INLINE void shadow_cross_constant_volumes(const KernelScene *scene, Path *shadow)
{
    if (HAS(scene, FEATURE_VOLUME_SLABS) && in_volume(scene, shadow->volumes)) {
        shadow_leave_open_volumes(scene, shadow, hit_miss(shadow->ray.t_max));
        shadow->throughput *= constant_transmittance(scene, shadow, shadow->ray.t_max);
    }
}

#endif
