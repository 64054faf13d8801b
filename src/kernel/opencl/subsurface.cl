/* The split kernel's stage for paths under a surface. Tracing their empty rays found nothing; this
 * puts the hit where each comes out in that miss's place. */
#include "kernel/integrator/subsurface_cross.h"
#include "kernel/opencl/state.h"

/* The next slot whose path is under a surface, or NONE. */
INLINE uint next_buried_slot(State state)
{
    const uint place = atomic_inc(&state.counters->next_passage);
    return place < state.counters->queued[QUEUE_BURIED] ? queue_slots(state, QUEUE_BURIED)[place]
                                                        : NONE;
}

/* Persistent threads, since one walk may take a hundred times as many rays as the next. */
__kernel void stage_subsurface(PATH_PARAMETERS)
{
    OPEN_STAGE;
    uint slot = NONE;
    Path path;
    Passage passage;
    Hit way_out = hit_nothing(0.0f);
    for (;;) {
        if (slot == NONE) {
            slot = next_buried_slot(state);
            if (slot == NONE) {
                return;
            }
            path = load_path(scene, state, slot);
            path.interior = load_interior(state, slot);
            passage = passage_begin(scene, &path);
        }
        if (!passage_step(scene, &path, &passage, &way_out)) {
            way_out.primitive = way_out.primitive == NONE ? HIT_SPENT : way_out.primitive;
            store_heading(scene, state, slot, &path, as_uint(path.scatter_pdf));
            store_hit(state, slot, way_out, path.ray.flags);
            slot = NONE;
        }
    }
}
