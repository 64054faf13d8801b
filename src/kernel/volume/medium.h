/* Runs volume shaders at a place on a ray. */
#ifndef CLEAVE_KERNEL_VOLUME_MEDIUM_H
#define CLEAVE_KERNEL_VOLUME_MEDIUM_H

#include "kernel/closure/phase.h"
#include "kernel/shader/interpreter.h"
#include "kernel/volume/constant.h"

/* A request to measure one entry of `volumes`, `t` along a path's ray. */
typedef struct VolumeProbe {
    uint entry; /* 0 when no more is wanted. */
    float t;
} VolumeProbe;

INLINE VolumeProbe volume_probe(uint entry, float t)
{
    const VolumeProbe probe = {entry, t};
    return probe;
}

INLINE ShadePoint medium_point(const KernelScene *scene, const Path *path, float t)
{
    const Ray *ray = &path->ray;
    ShadePoint point =
        point_in_space(ray->origin + ray->direction * t, ray->direction, 0, ray->time);
    point.ray_length = t;
    point_set_path(scene, path, &point);
    return point;
}

INLINE void volume_shader_run(const KernelScene *scene, const Path *path, VolumeProbe probe,
                              Closures *closures)
{
    ShadePoint point = medium_point(scene, path, probe.t);
    point.object = scene->volumes[probe.entry].object;
    point.shader = scene->volumes[probe.entry].shader;
    if (HAS(scene, FEATURE_VOXEL_MOTION) && (scene->volumes[probe.entry].flags & VOLUME_ADVECTED)) {
        point.position = advected_position(scene, point.object, point.position, point.time);
    }
    shader_run(scene, &point, scene->shaders[point.shader].volume, RUN_VOLUME, closures);
}

/* The coefficients alone: no lobe is built. */
INLINE Medium medium_at(const KernelScene *scene, const Path *path, VolumeProbe probe)
{
    Closures closures = closures_empty(0, 0);
    volume_shader_run(scene, path, probe, &closures);
    const Medium medium = {nonnegative3(closures.extinction), closures.scattering,
                           closures.emission};
    return medium;
}

INLINE void add_constant_lobes(const ShadePoint *point, GLOBAL const VolumeData *volume,
                               Closures *closures)
{
    for (uint i = 0; i < volume->lobe_count; i++) {
        GLOBAL const ConstantLobe *lobe = &volume->lobes[i];
        const Phase phase = {lobe->g, lobe->alpha, lobe->stretch, lobe->power};
        add_phase(closures, point, lobe->type, LOAD3(lobe->scattering), phase);
    }
}

/* Whether all that scatters around a path has one phase function, which is known beforehand. */
INLINE bool volumes_share_fixed_phase(const KernelScene *scene, VolumeStack volumes)
{
    uint shader = NONE;
    bool is_shared = HAS(scene, FEATURE_VOLUME_SHADERS);
    while (is_shared && in_volume(scene, volumes)) {
        GLOBAL const VolumeData *volume = &scene->volumes[volume_stack_pop(scene, &volumes)];
        is_shared = volume->flags & (VOLUME_CONSTANT | VOLUME_FIXED_PHASE);
        if (volume->lobe_count) {
            is_shared &= shader == NONE || shader == volume->shader;
            shader = volume->shader;
        }
    }
    return is_shared;
}

/* The lobes of every volume that the path is in. `lobes` has room for MAX_LOBES. Unless
 * `needs_scale`, their weights may all be out by one factor in each channel. */
INLINE Closures phase_lobes_at(const KernelScene *scene, const Path *path, float t,
                               bool needs_scale, Lobe *lobes)
{
    const bool is_known = !needs_scale && volumes_share_fixed_phase(scene, path->volumes);
    Closures closures = closures_empty(lobes, MAX_LOBES);
    for (VolumeStack left = path->volumes; in_volume(scene, left);) {
        const uint entry = volume_stack_pop(scene, &left);
        GLOBAL const VolumeData *volume = &scene->volumes[entry];
        if (!volume_is_visible(scene, volume, path->ray.flags)) {
            continue;
        }
        if (is_known || volume_is_constant(scene, volume)) {
            const ShadePoint point = medium_point(scene, path, t);
            add_constant_lobes(&point, volume, &closures);
        } else {
            volume_shader_run(scene, path, volume_probe(entry, t), &closures);
        }
    }
    return closures;
}

#endif
