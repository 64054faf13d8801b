/* The path loop. The CPU and the megakernel run it as it stands; the split kernel runs each of its
 * stages over a queue of paths, in this order. */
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

INLINE void trace_path(const KernelScene *scene, uint pixel, uint sample)
{
    Path path = path_start(scene, pixel, sample);
    for (bool alive = true; alive;) {
        const bool buried = is_under_surface(scene, path.ray.flags);
        const Hit hit = buried ? subsurface_cross(scene, &path) : trace_closest(scene, &path.ray);
        if (buried && hit.primitive == NONE) {
            return;
        }
        film_count_traversal(scene, pixel, path.ray.flags, hit);
        gather_lamps(scene, &path, hit.t);
        if (HAS(scene, FEATURE_VOLUME)) {
            const uint outcome = cross_volumes_apart(scene, &path, hit);
            if (outcome != VOLUME_CROSSED) {
                alive = outcome == VOLUME_SCATTERED;
                continue;
            }
        }
        if (hit.primitive == NONE) {
            gather_distant(scene, &path);
            passes_at_world(scene, &path);
            return;
        }
        if (hit_is_fruitless(scene, path.ray.flags, hit)) {
            return;
        }
        Lobe lobes[MAX_LOBES];
        const Surface surface = surface_shade(scene, &path, hit, lobes);
        Path shadow;
        const bool has_shadow = surface_light(scene, &path, &surface, &shadow);
        alive = surface_leave(scene, &path, &surface, hit);
        if (has_shadow) {
            follow_shadow(scene, &shadow);
        }
    }
}

#endif
