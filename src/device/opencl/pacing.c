/* Adapts the split kernel's pool, batches and budgets to the times that it measures. */
#include "device/opencl/pacing.h"

#include <math.h>

/* A batch should outlast a wake-up of the host and the queueing of the next one. */
#define BATCH_SECONDS 0.6e-3

enum { MAX_ITERATIONS = 16, CAPACITY_STEP = 256 };

uint32_t clamp_capacity(const Scheduler *scheduler, double paths)
{
    const uint32_t steps = (uint32_t)(MIN(paths, scheduler->largest_capacity) / CAPACITY_STEP);
    return MIN(MAX(steps, 1) * CAPACITY_STEP, scheduler->largest_capacity);
}

/* Learns from the time of one iteration over `paths` paths. A change of capacity empties the pool
 * first, so small differences are let be. */
static void adapt(Scheduler *scheduler, uint32_t paths, double seconds)
{
    seconds = MAX(seconds, 1e-6);
    const double batch = MIN(BATCH_SECONDS / seconds + 1, MAX_ITERATIONS);
    scheduler->iterations = (uint32_t)MIN(
        tuning_get(scheduler->tuning, NULL, "iterations", (uint64_t)batch), UINT16_MAX);
    const uint32_t capacity = scheduler->launch.capacity;
    const bool slow = seconds > 2 * LAUNCH_SECONDS;
    const bool quick = seconds < LAUNCH_SECONDS / 4 && paths == scheduler->launch.pool;
    if ((slow || quick) && !tuning_get(scheduler->tuning, NULL, "capacity", 0)) {
        const double fitting = paths * LAUNCH_SECONDS / seconds * slots_per_path(scheduler);
        scheduler->best_capacity = clamp_capacity(scheduler, MAX(fitting, capacity / 8.0));
    }
}

void learn_from_batch(Scheduler *scheduler, const CounterSnapshot *earlier, double seconds)
{
    const Counters *counters = scheduler->seen.mapped;
    const uint32_t stalls =
        budgets_learn(&scheduler->budgets, counters, earlier->iterations ? seconds : INFINITY);
    scheduler->max_spent = counters->max_spent;
    if (!earlier->iterations) {
        return;
    }
    scheduler->unlearnt_seconds += seconds;
    scheduler->unlearnt_iterations += (int32_t)earlier->iterations - 2 * (int32_t)stalls;
    if (scheduler->unlearnt_iterations > 0) {
        adapt(scheduler, earlier->paths,
              scheduler->unlearnt_seconds / scheduler->unlearnt_iterations);
        scheduler->unlearnt_seconds = scheduler->unlearnt_iterations = 0;
    }
}
