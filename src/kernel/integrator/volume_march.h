/* The flight of a path whose volumes need their shaders. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_VOLUME_MARCH_H
#define CLEAVE_KERNEL_INTEGRATOR_VOLUME_MARCH_H

#include "kernel/integrator/volume.h"
#include "kernel/volume/flight_march.h"

INLINE FlightMarch volume_march_begin(const KernelScene *scene, const Path *path, float end,
                                      LightPlan plan)
{
    const float4 random = path_random(scene, path, SET_VOLUME);
    return flight_march_begin(scene, path, flight_for_path(scene, path, plan, random),
                              march_over(scene, path, end, random.z));
}

/* All of it at once. */
INLINE VolumeEvents march_volumes(const KernelScene *scene, Path *path, float end, LightPlan plan)
{
    FlightMarch walk = volume_march_begin(scene, path, end, plan);
    for (;;) {
        const VolumeProbe probe = flight_advance(scene, path, &walk);
        if (!probe.entry) {
            return flight_end(scene, path, &walk.flight, walk.slab);
        }
        flight_apply(scene, &walk, medium_at(scene, path, probe));
    }
}

#endif
