/* The Volume Majorant pass: the optical depth that a camera ray would cross before its first opaque
 * surface, if each volume were as dense as its bounds. A path stops where it scatters, so a copy of
 * its ray goes all the way. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_MAJORANT_PASS_H
#define CLEAVE_KERNEL_INTEGRATOR_MAJORANT_PASS_H

#include "kernel/integrator/volume.h"
#include "kernel/volume/medium.h"

/* Of one entry of `volumes`. One without a grid is measured halfway. */
INLINE float majorant_depth(const KernelScene *scene, const Path *path, uint entry, March march)
{
    GLOBAL const VolumeData *volume = &scene->volumes[entry];
    if (volume_is_constant(scene, volume)) {
        return max3(LOAD3(volume->extinction)) * (march.end - march.start);
    }
    if (!volume_has_grid(scene, volume)) {
        const VolumeProbe probe = volume_probe(entry, slab_probe(march, march.start, march.end));
        return max3(medium_at(scene, path, probe).extinction) * (march.end - march.start);
    }
    const GridRay ray = grid_ray(scene, volume, &path->ray);
    float depth = 0;
    for (float t = march.start; t < march.end;) {
        const GridSegment segment = grid_segment(scene, volume, &ray, t);
        const float leave = fmin(fmax(segment.end, t * 1.000001f + 1e-12f), march.end);
        depth += segment.majorant * (leave - t);
        t = leave;
    }
    return depth;
}

/* The sums are the depth, and the number of rays that met a volume. */
NOINLINE void film_add_majorant(const KernelScene *scene, Path probe, Hit hit)
{
    float depth = 0;
    bool has_met = false;
    for (;;) {
        const bool is_inside = volumes_begin(scene, &probe, hit);
        const March march = march_over(scene, &probe, hit.t, 0.5f);
        for (VolumeStack left = probe.volumes; is_inside && in_volume(scene, left);) {
            const uint entry = volume_stack_pop(scene, &left);
            if (volume_is_visible(scene, &scene->volumes[entry], probe.ray.flags)) {
                depth += fmax(majorant_depth(scene, &probe, entry, march), 0.0f);
                has_met = true;
            }
        }
        if (hit.primitive == NONE || !(hit.flags & PRIM_TRANSPARENT_SHADOW) ||
            ++probe.step >= STEP_LIMIT) {
            break;
        }
        const ShadePoint point = point_from_hit(scene, &probe.ray, hit);
        probe.volumes = volume_stack_cross(scene, probe.volumes, &point);
        ray_skip_hit(&probe.ray, hit);
        hit = trace_closest(scene, &probe.ray);
    }
    if (has_met) {
        GLOBAL FilmSum *sums = film_pass(scene, probe.pixel, PASS_VOLUME_MAJORANT);
        film_add(sums, fmin(depth, 1e4f));
        film_add(sums + 1, 1);
    }
}

INLINE bool film_has_majorant(const KernelScene *scene)
{
    return HAS(scene, FEATURE_DEBUG_PASSES) && film_has(scene, PASS_VOLUME_MAJORANT);
}

/* Call this before volumes_begin, with every path's hit. */
INLINE void majorant_pass_at_hit(const KernelScene *scene, const Path *path, Hit hit)
{
    if (film_has_majorant(scene) && path->step == 0 &&
        !is_catcher_only_path(scene, path->ray.flags)) {
        film_add_majorant(scene, *path, hit);
    }
}

#endif
