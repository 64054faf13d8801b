/* Deals out the rays of a tracing stage. Work-groups are given runs of the queue in turn, so that
 * they count in their own memory: a single counter for the whole device cannot keep up.
 *
 * For the same reason a budget is shared out beforehand. A work-item that has spent its share takes
 * no more rays, and if the stage stalls, each group goes on from where it stopped. */
#ifndef CLEAVE_KERNEL_OPENCL_RAY_QUEUE_H
#define CLEAVE_KERNEL_OPENCL_RAY_QUEUE_H

#include "kernel/opencl/state.h"

enum { RAY_RUN = 128 }; /* Neighbouring rays that go to one group. */

typedef struct RayQueue {
    uint taken, spent; /* By this group. */
} RayQueue;

/* The queue of misses is idle while rays are traced, and has room for a word for each group. */
INLINE GLOBAL uint *saved_count(SplitState state)
{
    return queue_slots(state, QUEUE_MISS) + get_group_id(0);
}

INLINE uint place_after(uint taken)
{
    return (taken / RAY_RUN * (uint)get_num_groups(0) + (uint)get_group_id(0)) * RAY_RUN +
           taken % RAY_RUN;
}

INLINE void ray_queue_open(__local RayQueue *rays, SplitState state, const Launch *launch)
{
    if (get_local_id(0) == 0) {
        const bool resumes = HAS_BUDGET && state.counters->first_stage == launch->stage;
        rays->taken = resumes ? *saved_count(state) : 0;
        rays->spent = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* The next place for a work-item that has taken `steps`; past the queue's end if there is none. */
INLINE uint ray_queue_take(__local RayQueue *rays, const Launch *launch, uint steps)
{
    if (HAS_BUDGET && steps > launch->budget / (uint)get_global_size(0)) {
        return NONE;
    }
    return place_after(atomic_inc(&rays->taken));
}

/* Every work-item must call it. The queue has `count` rays. */
INLINE void ray_queue_close(__local RayQueue *rays, SplitState state, const Launch *launch,
                            uint count, uint steps)
{
    if (!HAS_BUDGET) {
        return;
    }
    atomic_add(&rays->spent, steps);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        *saved_count(state) = rays->taken;
        atomic_add(&state.counters->spent[launch->stage], rays->spent);
        if (place_after(rays->taken) < count) {
            atomic_or(&state.counters->is_stalled[launch->stage], true);
        }
    }
}

#endif
