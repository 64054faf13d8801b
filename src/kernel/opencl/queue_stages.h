/* The split kernel's stages that only list paths for other stages. */
#ifndef CLEAVE_KERNEL_OPENCL_QUEUE_STAGES_H
#define CLEAVE_KERNEL_OPENCL_QUEUE_STAGES_H

#include "kernel/opencl/state.h"

/* Neighbouring slots that one group looks through together. */
enum { QUEUE_RUN = 1024 };

typedef struct LocalQueue {
    uint count, first_place;
    uint slots[QUEUE_RUN];
} LocalQueue;

INLINE bool belongs_in(const KernelScene *scene, SplitState state, uint queue, uint slot)
{
    return is_subsurface_path(scene, HIT_RECORD(state, slot, PRIMITIVE).w);
}

/* Queues the paths that are under a surface. They are often few, and their stage is
 * costly, so a group should be full of them. */
INLINE void queue_stage(const KernelScene *scene, SplitState state, uint queue,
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
            if (belongs_in(scene, state, queue, slot)) {
                found->slots[atomic_inc(&found->count)] = slot;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane == 0) {
            found->first_place = atomic_add(&state.counters->queued[queue], found->count);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = lane; i < found->count; i += lanes) {
            queue_slots(state, queue)[found->first_place + i] = found->slots[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

#endif
