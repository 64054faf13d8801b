/* The path loop. The megakernel runs it as it stands, and the CPU gives a bounce to each path of a
 * batch. The split kernel runs each stage of a bounce over a queue of paths, in this order. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_LOOP_H
#define CLEAVE_KERNEL_INTEGRATOR_LOOP_H

#include "kernel/integrator/camera_path.h"
#include "kernel/integrator/shadow.h"
#include "kernel/integrator/subsurface_exit.h"
#include "kernel/integrator/surface.h"
#include "kernel/integrator/volume.h"

NOINLINE uint integrate_volumes_noinline(const KernelScene *scene, Path *path, Hit hit)
{
    return integrate_volumes(scene, path, hit);
}

/* What one bounce of the loop leaves. */
enum { BOUNCE_CONTINUES = 1, BOUNCE_CASTS_SHADOW = 2 };

/* Everything between tracing a path's ray, which gave `hit`, and tracing its next ones. A path
 * under a surface has an empty ray, and finds its own exit. */
INLINE uint integrate_bounce(const KernelScene *scene, Path *path, Hit hit, Path *shadow)
{
    if (is_subsurface_path(scene, path->ray.flags)) {
        hit = subsurface_find_exit(scene, path);
        if (hit.primitive == NONE) {
            return 0;
        }
    }
    film_count_traversal(scene, path->pixel, path->ray.flags, hit);
    integrate_lamps(scene, path, hit.t);
    if (HAS(scene, FEATURE_VOLUME)) {
        const uint outcome = integrate_volumes_noinline(scene, path, hit);
        if (outcome != VOLUME_CROSSED) {
            return outcome == VOLUME_SCATTERED ? BOUNCE_CONTINUES : 0;
        }
    }
    if (hit.primitive == NONE) {
        integrate_background(scene, path);
        passes_at_world(scene, path);
        return 0;
    }
    if (can_skip_shading(scene, path->ray.flags, hit)) {
        return 0;
    }
    Lobe lobes[MAX_LOBES];
    const Surface surface = surface_shade(scene, path, hit, 0, lobes);
    const uint casts =
        surface_direct_light(scene, path, &surface, shadow) ? BOUNCE_CASTS_SHADOW : 0;
    return casts | (surface_scatter(scene, path, &surface, hit) ? BOUNCE_CONTINUES : 0);
}

INLINE void trace_path(const KernelScene *scene, uint pixel, uint sample)
{
    Path path = path_start(scene, pixel, sample);
    for (uint outcome_flags = BOUNCE_CONTINUES; outcome_flags & BOUNCE_CONTINUES;) {
        Path shadow;
        outcome_flags = integrate_bounce(scene, &path, trace_closest(scene, &path.ray), &shadow);
        if (outcome_flags & BOUNCE_CASTS_SHADOW) {
            integrate_shadow(scene, &shadow);
        }
    }
}

#endif
