/* The split kernel's stage for paths inside volumes. */
#ifndef CLEAVE_KERNEL_OPENCL_VOLUME_STAGE_H
#define CLEAVE_KERNEL_OPENCL_VOLUME_STAGE_H

#include "kernel/integrator/volume.h"
#include "kernel/opencl/state.h"

INLINE void volume_stage(const KernelScene *scene, SplitState state)
{
    FOR_EACH (index, state.counters->queued[QUEUE_VOLUME]) {
        const uint slot = queue_slots(state, QUEUE_VOLUME)[index];
        Path path = load_path(scene, state, slot);
        const uint outcome = integrate_volumes(scene, &path, load_hit(state, slot));
        if (outcome == VOLUME_CROSSED) {
            store_path(scene, state, slot, &path);
        } else {
            HIT_RECORD(state, slot, PRIMITIVE).x = HIT_CONSUMED;
        }
        if (outcome == VOLUME_SCATTERED) {
            store_path_in_next_bank(scene, state,
                                    atomic_inc(&state.counters->paths[state.bank ^ 1]), &path);
        }
    }
}

#endif
