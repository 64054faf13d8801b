/* The split kernel's stage for paths under a surface. Tracing their empty rays found nothing; this
 * puts the hit where each comes out in that miss's place. */
#include "kernel/integrator/subsurface_exit.h"
#include "kernel/opencl/state.h"

/* The next slot whose path is under a surface, or NONE. */
INLINE uint next_subsurface_slot(SplitState state)
{
    const uint place = atomic_inc(&state.counters->next_subsurface);
    return place < state.counters->queued[QUEUE_SUBSURFACE]
               ? queue_slots(state, QUEUE_SUBSURFACE)[place]
               : NONE;
}

/* Persistent threads, since one walk may take a hundred times as many rays as the next. */
__kernel void stage_subsurface(PATH_PARAMETERS)
{
    OPEN_STAGE;
    uint slot = NONE;
    Path path;
    SubsurfaceState crossing;
    Hit exit_hit = hit_miss(0.0f);
    for (;;) {
        if (slot == NONE) {
            slot = next_subsurface_slot(state);
            if (slot == NONE) {
                return;
            }
            path = load_path(scene, state, slot);
            path.interior = load_interior(state, slot);
            crossing = subsurface_begin(scene, &path);
        }
        if (!subsurface_step(scene, &path, &crossing, &exit_hit)) {
            exit_hit.primitive = exit_hit.primitive == NONE ? HIT_CONSUMED : exit_hit.primitive;
            store_ray_records(scene, state, slot, &path, as_uint(path.scatter_pdf));
            store_hit(state, slot, exit_hit, path.ray.flags);
            slot = NONE;
        }
    }
}
