/* The path loop. The megakernel runs it as it stands, and the CPU gives a turn to each path of a
 * batch. The split kernel runs each stage of a turn over a queue of paths, in this order. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_LOOP_H
#define CLEAVE_KERNEL_INTEGRATOR_LOOP_H

#include "kernel/integrator/shadow.h"
#include "kernel/integrator/start.h"
#include "kernel/integrator/subsurface_cross.h"
#include "kernel/integrator/surface.h"
#include "kernel/integrator/volume.h"

OUTLINE uint cross_volumes_apart(const KernelScene *scene, Path *path, Hit hit)
{
    return cross_volumes(scene, path, hit);
}

/* What one turn of the loop leaves. */
enum { TURN_GOES_ON = 1, TURN_CASTS_SHADOW = 2 };

/* Everything between tracing a path's ray, which gave `hit`, and tracing its next ones. A path
 * under a surface has an empty ray, and finds its own way out. */
INLINE uint take_turn(const KernelScene *scene, Path *path, Hit hit, Path *shadow)
{
    if (is_under_surface(scene, path->ray.flags)) {
        hit = subsurface_cross(scene, path);
        if (hit.primitive == NONE) {
            return 0;
        }
    }
    film_count_traversal(scene, path->pixel, path->ray.flags, hit);
    gather_lamps(scene, path, hit.t);
    if (HAS(scene, FEATURE_VOLUME)) {
        const uint outcome = cross_volumes_apart(scene, path, hit);
        if (outcome != VOLUME_CROSSED) {
            return outcome == VOLUME_SCATTERED ? TURN_GOES_ON : 0;
        }
    }
    if (hit.primitive == NONE) {
        gather_distant(scene, path);
        passes_at_world(scene, path);
        return 0;
    }
    if (hit_is_fruitless(scene, path->ray.flags, hit)) {
        return 0;
    }
    Lobe lobes[MAX_LOBES];
    const Surface surface = surface_shade(scene, path, hit, lobes);
    const uint casts = surface_light(scene, path, &surface, shadow) ? TURN_CASTS_SHADOW : 0;
    return casts | (surface_leave(scene, path, &surface, hit) ? TURN_GOES_ON : 0);
}

INLINE void trace_path(const KernelScene *scene, uint pixel, uint sample)
{
    Path path = path_start(scene, pixel, sample);
    for (uint turn = TURN_GOES_ON; turn & TURN_GOES_ON;) {
        Path shadow;
        turn = take_turn(scene, &path, trace_closest(scene, &path.ray), &shadow);
        if (turn & TURN_CASTS_SHADOW) {
            follow_shadow(scene, &shadow);
        }
    }
}

#endif
