/* The split kernel's stage for hits on surfaces. */
#include "kernel/integrator/surface.h"
#include "kernel/opencl/state.h"

__kernel void stage_surface(PATH_PARAMETERS)
{
    OPEN_STAGE;
    FOR_EACH (index, counters->queued[QUEUE_SURFACE]) {
        const uint slot = queue_slots(state, QUEUE_SURFACE)[index];
        const Hit hit = load_hit(state, slot);
        Path path = load_path(scene, state, slot);
        Lobe lobes[MAX_LOBES];
        const Surface surface = surface_shade(scene, &path, hit, lobes);
        Path shadow;
        if (surface_light(scene, &path, &surface, &shadow)) {
            store_shadow(scene, state, slot, &shadow);
            enqueue(state, QUEUE_SHADOW, slot);
        }
        if (surface_leave(scene, &path, &surface, hit)) {
            keep_path(scene, state, &path);
        }
    }
}
