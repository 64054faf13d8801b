/* How many paths the split kernel keeps in flight, and how many iterations it queues at once. */
#ifndef CLEAVE_DEVICE_OPENCL_PACING_H
#define CLEAVE_DEVICE_OPENCL_PACING_H

#include "device/opencl/scheduler.h"

/* What the host saw of the iteration that began a batch. */
typedef struct CounterSnapshot {
    uint32_t started, paths;
    uint32_t iterations; /* In the batch. */
} CounterSnapshot;

/* A path that can scatter in a volume keeps a spare slot for a second shadow ray. */
static inline uint32_t slots_per_path(const Scheduler *scheduler)
{
    return scheduler->kernels[STAGE_volume_scatter].handle ? 2 : 1;
}

/* The nearest capacity that the buffers allow. */
uint32_t clamp_capacity(const Scheduler *scheduler, double paths);

/* `earlier` is what began the batch that has taken `seconds`, or zeros if that is not known. */
void learn_from_batch(Scheduler *scheduler, const CounterSnapshot *earlier, double seconds);

#endif
