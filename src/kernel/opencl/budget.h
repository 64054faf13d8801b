/* Keeps a launch short on a device with a watchdog, in the stages where one path's work may be a
 * thousand times another's. Work-items count their steps, and take no more paths once the launch's
 * budget is spent. The stage has then stalled: those after it do nothing, and the next iteration on
 * the same bank skips those before it and goes on through the queue. */
#ifndef CLEAVE_KERNEL_OPENCL_BUDGET_H
#define CLEAVE_KERNEL_OPENCL_BUDGET_H

#include "kernel/data/launch.h"
#include "kernel/platform/platform.h"

/* The same for every work-item: a launch writes only its own stage's flag. */
INLINE bool stage_must_wait(GLOBAL const Counters *counters, uint stage, uint bank)
{
    bool waits = bank != counters->bank || stage < counters->first_stage;
#define ASK_EARLIER(name) waits |= STAGE_##name < stage && counters->is_stalled[STAGE_##name];
    BUDGETED_STAGES(ASK_EARLIER)
    return waits;
}

/* For the plan stage. True if an earlier iteration is unfinished. */
INLINE bool resume_stalled_stage(GLOBAL Counters *counters, uint bank)
{
    uint stalled = 0;
    for (uint stage = 0; stage < STAGE_COUNT; stage++) {
        stalled = counters->is_stalled[stage] ? stage : stalled;
        counters->max_spent = max(counters->max_spent, counters->spent[stage]);
        counters->spent[stage] = 0;
    }
    if (stalled && bank != counters->bank) {
        counters->stalls[stalled]++;
    } else {
        counters->is_stalled[stalled] = false;
        counters->first_stage = stalled;
    }
    return stalled != 0;
}

/* A work-item's next place in a queue of `count`; past its end if there is none. `*steps` are those
 * that it has taken since the last, and are zeroed. */
INLINE uint take_place(GLOBAL Counters *counters, const Launch *launch, GLOBAL uint *taken,
                       uint count, uint *steps)
{
    if (HAS_BUDGET) {
        const uint own = *steps;
        *steps = 0;
        if (atomic_add(&counters->spent[launch->stage], own) + own >= launch->budget) {
            atomic_min(&counters->spent[launch->stage], MAX_BUDGET); /* It must not wrap round. */
            if (atomic_add(taken, 0) < count) {
                atomic_or(&counters->is_stalled[launch->stage], true);
            }
            return NONE;
        }
    }
    return atomic_inc(taken);
}

/* The same for a stage that takes places one by one only where there is a budget. `last` starts as
 * NONE. */
INLINE uint next_place(GLOBAL Counters *counters, const Launch *launch, GLOBAL uint *taken,
                       uint last, uint count, uint *steps)
{
    if (HAS_BUDGET) {
        return take_place(counters, launch, taken, count, steps);
    }
    return last == NONE ? (uint)get_global_id(0) : last + (uint)get_global_size(0);
}

#endif
