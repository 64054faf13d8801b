/* The split kernel's stage that queues the paths that are under a surface. They are often few, and
 * their walks are costly, so a group should be full of them. */
#ifndef CLEAVE_KERNEL_OPENCL_SUBSURFACE_QUEUE_H
#define CLEAVE_KERNEL_OPENCL_SUBSURFACE_QUEUE_H

#include "kernel/opencl/state.h"

/* Neighbouring slots that one group looks through together. */
enum { QUEUE_RUN = 1024 };

typedef struct LocalQueue {
    uint count, first_place;
    uint slots[QUEUE_RUN];
} LocalQueue;

INLINE void queue_subsurface_stage(const KernelScene *scene, SplitState state,
                                   __local LocalQueue *found)
{
    const uint count = state.counters->paths[state.bank];
    const uint lane = (uint)get_local_id(0);
    const uint lanes = (uint)get_local_size(0);
    for (uint run = (uint)get_group_id(0) * QUEUE_RUN; run < count;
         run += (uint)get_num_groups(0) * QUEUE_RUN) {
        if (lane == 0) {
            found->count = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint slot = run + lane; slot < min(count, run + QUEUE_RUN); slot += lanes) {
            if (is_subsurface_path(scene, HIT_RECORD(state, slot, PRIMITIVE).w)) {
                found->slots[atomic_inc(&found->count)] = slot;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane == 0) {
            found->first_place =
                atomic_add(&state.counters->queued[QUEUE_SUBSURFACE], found->count);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = lane; i < found->count; i += lanes) {
            queue_slots(state, QUEUE_SUBSURFACE)[found->first_place + i] = found->slots[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#endif
