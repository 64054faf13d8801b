/* The flight of a path whose volumes need their shaders. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_VOLUME_MARCH_H
#define CLEAVE_KERNEL_INTEGRATOR_VOLUME_MARCH_H

#include "kernel/integrator/volume.h"
#include "kernel/volume/flight_march.h"
#include "kernel/volume/proportional.h"

INLINE FlightMarch volume_march_begin(const KernelScene *scene, const Path *path, float end,
                                      LightPlan plan)
{
    const float4 random = path_random(scene, path, SET_VOLUME);
    return flight_march_begin(scene, path, flight_for_path(scene, path, plan, random),
                              march_over(scene, path, end, random.z));
}

INLINE VolumeEvents cross_proportional_volume(const KernelScene *scene, const Path *path, float end,
                                              uint entry)
{
    const float4 random = path_random(scene, path, SET_VOLUME);
    const float t = proportional_flight(scene, entry, &path->ray,
                                        march_over(scene, path, end, random.z), 1.0f - random.x);
    const VolumeEvent event = {path->throughput * LOAD3(scene->volumes[entry].albedo), t, -1};
    const VolumeEvents events = {event, event, 0, t < 0.0f};
    return events;
}

/* All of it at once. */
INLINE VolumeEvents march_volumes(const KernelScene *scene, Path *path, float end, LightPlan plan)
{
    const uint cloud = lone_proportional_volume(scene, path);
    if (cloud && plan.lit_at == LIT_AT_SCATTER) {
        return cross_proportional_volume(scene, path, end, cloud);
    }
    FlightMarch walk = volume_march_begin(scene, path, end, plan);
    if (looks_ahead(scene) && walk.slab_probe < 0.0f) {
        fly_looking_ahead(scene, path, &walk);
        return flight_end(scene, path, &walk.flight, walk.slab);
    }
    for (;;) {
        const VolumeProbe probe = flight_advance(scene, path, &walk);
        if (!probe.entry) {
            return flight_end(scene, path, &walk.flight, walk.slab);
        }
        flight_apply(scene, &walk, medium_at(scene, path, probe));
    }
}

#endif
