/* The path loop. The megakernel runs it as it stands, and the CPU gives a bounce to each path of a
 * batch. The split kernel runs each stage of a bounce over a queue of paths, in this order. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_LOOP_H
#define CLEAVE_KERNEL_INTEGRATOR_LOOP_H

#include "kernel/integrator/camera_path.h"
#include "kernel/integrator/caustics.h"
#include "kernel/integrator/majorant_pass.h"
#include "kernel/integrator/shadow_linking.h"
#include "kernel/integrator/subsurface_exit.h"
#include "kernel/integrator/surface.h"
#include "kernel/integrator/volume_march.h"
#include "kernel/integrator/volume_scatter.h"

enum { VOLUME_CROSSED, VOLUME_SCATTERED, VOLUME_ABSORBED };

/* After VOLUME_CROSSED the hit stands. After VOLUME_SCATTERED the path has a new ray. */
NOINLINE uint integrate_volumes(const KernelScene *scene, Path *path, Hit hit)
{
    majorant_pass_at_hit(scene, path, hit);
    if (!volumes_begin(scene, path, hit)) {
        return VOLUME_CROSSED;
    }
    LightPlan plan = {{0, 0, 0, 0}, LIT_LATER};
    VolumeEvents events;
    if (volumes_need_shaders(scene, path->volumes)) {
        plan = plan_light(scene, path, hit.t);
        events = march_volumes(scene, path, hit.t, plan);
    } else {
        events = cross_constant_volumes(scene, path, hit.t);
    }
    Path shadow;
    const uint outcome = has_volume_events(scene, &events)
                             ? shade_volume_events(scene, path, hit.t, events, plan, &shadow)
                             : 0;
    if (outcome & VOLUME_CASTS_SHADOW) {
        integrate_shadow(scene, &shadow);
    }
    return events.is_crossed           ? VOLUME_CROSSED
           : outcome & VOLUME_SCATTERS ? VOLUME_SCATTERED
                                       : VOLUME_ABSORBED;
}

/* What one bounce of the loop leaves. */
enum { BOUNCE_CONTINUES = 1, BOUNCE_CASTS_SHADOW = 2, BOUNCE_AT_SURFACE = 4 };

/* The first half of a bounce: all that happens along the path's ray, which gave `*found`. A path
 * under a surface has an empty ray, and replaces that with its exit. */
INLINE uint integrate_ray(const KernelScene *scene, Path *path, Hit *found)
{
    Hit hit = *found;
    path_count_crossings(scene, path, hit);
    if (is_subsurface_path(scene, path->ray.flags)) {
        *found = hit = subsurface_find_exit(scene, path);
        if (hit.primitive == NONE) {
            return 0;
        }
    }
    film_count_traversal(scene, path->pixel, path->ray.flags, hit);
    integrate_lamps(scene, path, hit.t, true);
    integrate_linked_lights(scene, path, hit);
    if (HAS(scene, FEATURE_VOLUME)) {
        const uint outcome = integrate_volumes(scene, path, hit);
        if (outcome != VOLUME_CROSSED) {
            return outcome == VOLUME_SCATTERED ? BOUNCE_CONTINUES : 0;
        }
    }
    if (hit.primitive == NONE) {
        integrate_background(scene, path);
        passes_at_world(scene, path);
        return 0;
    }
    return can_skip_shading(scene, path->ray.flags, hit) ? 0 : BOUNCE_AT_SURFACE;
}

/* The second half. `node_values` is as for shader_run_surface, and `connection` is read only in a
 * scene with shadow caustics. */
INLINE uint integrate_surface(const KernelScene *scene, Path *path, Hit hit,
                              GLOBAL const float4 *node_values, const CausticConnection *connection,
                              Path *shadow)
{
    Lobe lobes[MAX_LOBES];
    const Surface surface = surface_shade(scene, path, hit, node_values, lobes);
    const uint casts =
        surface_direct_light(scene, path, &surface, connection, shadow) ? BOUNCE_CASTS_SHADOW : 0;
    return casts | (surface_scatter(scene, path, &surface, hit) ? BOUNCE_CONTINUES : 0);
}

INLINE void trace_path(const KernelScene *scene, uint pixel, uint sample)
{
    Path path = path_start(scene, pixel, sample);
    for (uint outcome_flags = BOUNCE_CONTINUES; outcome_flags & BOUNCE_CONTINUES;) {
        Path shadow;
        path_allow_crossings(scene, &path);
        Hit hit = trace_closest(scene, &path.ray);
        outcome_flags = integrate_ray(scene, &path, &hit);
        if (outcome_flags == BOUNCE_AT_SURFACE) {
            const CausticConnection connection = integrate_caustics(scene, &path, hit);
            outcome_flags = integrate_surface(scene, &path, hit, 0, &connection, &shadow);
        }
        if (outcome_flags & BOUNCE_CASTS_SHADOW) {
            integrate_shadow(scene, &shadow);
        }
    }
}

#endif
