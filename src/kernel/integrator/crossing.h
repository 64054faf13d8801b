/* The cut-outs that a ray passes through within one traversal count against its path's limit of
 * transparent bounces, just as those that are shaded one by one do. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_CROSSING_H
#define CLEAVE_KERNEL_INTEGRATOR_CROSSING_H

#include "kernel/state/path.h"

INLINE uint transparent_bounces_left(const KernelScene *scene, const Path *path)
{
    const uint limit = scene->params->integrator.transparent_max_bounce;
    return HAS(scene, FEATURE_CUTOUTS) ? limit - min(path->bounces.transparent, limit) : 0;
}

/* Call this before tracing a path's own ray. Holes are left to the surface stage where they do
 * more than count: a volume may scatter the path before it gets to them, and shadow catchers,
 * baking, shadow linking and passes with no alpha threshold notice even a clear surface. */
INLINE void path_allow_crossings(const KernelScene *scene, Path *path)
{
    const bool holes_matter =
        HAS(scene, FEATURE_SHADOW_CATCHER | FEATURE_BAKE) || has_shadow_linking(scene) ||
        (HAS(scene, FEATURE_DATA_PASSES) && !(scene->params->film.pass_alpha_threshold > 0.0f)) ||
        in_volume(scene, path->volumes) || (HAS(scene, FEATURE_CAMERA_VOLUMES) && !path->step);
    path->ray.crossings = holes_matter ? 0 : transparent_bounces_left(scene, path);
}

/* And this afterwards. */
INLINE void path_count_crossings(const KernelScene *scene, Path *path, Hit hit)
{
    path->ray.crossings = 0;
    if (HAS(scene, FEATURE_CUTOUTS) && hit.crossed) {
        path->bounces.transparent += hit.crossed;
        path->ray.flags |=
            RAY_TRANSPARENT | (transparent_bounces_left(scene, path) ? 0 : PATH_NO_TRANSPARENCY);
    }
}

/* Call this before trace_shadow. */
INLINE void shadow_allow_crossings(const KernelScene *scene, Path *shadow)
{
    shadow->ray.crossings = transparent_bounces_left(scene, shadow);
}

/* And this afterwards. Any further traversals of the ray stop at every surface. */
INLINE void shadow_count_crossings(const KernelScene *scene, Path *shadow, Hit hit)
{
    shadow->ray.crossings = 0;
    if (HAS(scene, FEATURE_CUTOUTS)) {
        shadow->throughput *= 1.0f - hit.absorbed;
    }
}

#endif
