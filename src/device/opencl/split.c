/* Schedules the split kernel. The host queues a batch of iterations and looks at the counters as
 * they were early in the first. So it learns what to queue next while the device still has nearly
 * the whole batch to run, and the device never waits for it. */
#include "base/clock.h"
#include "device/opencl/pacing.h"

#include <stddef.h>
#include <string.h>

enum { GPU_PATHS_PER_UNIT = 128 * 1024, CPU_PATHS_PER_UNIT = 4 * 1024 };

typedef struct StageInfo {
    const char *name, *kernel, *program;
    int shape;
    uint64_t features;
} StageInfo;

#define DESCRIBE_STAGE(kernel, name, program, shape, features) \
    {name, "stage_" #kernel, #program, SHAPE_##shape, features},
static const StageInfo stages[] = {SPLIT_STAGES(DESCRIBE_STAGE)};

/* As one kernel, it spills hundreds of registers on AMD's and Intel's GPUs. */
static bool halves_surface_stage(const Scheduler *scheduler)
{
    const uint64_t usual = is_short_of_registers(scheduler->queue->hardware) ? 2 : 1;
    return tuning_get(scheduler->tuning, "surface", "kernels", usual) > 1;
}

static bool is_needed(const Scheduler *scheduler, size_t stage, const Requirements *needs)
{
    if (stage == STAGE_linked_lights) {
        return needs->links_shadows;
    }
    if (stage == STAGE_volume_lamps && !(needs->features & FEATURE_LAMPS)) {
        return false;
    }
    if (stage == STAGE_closures) {
        return halves_surface_stage(scheduler);
    }
    if (stage == STAGE_surface_layered || stage == STAGE_surface_rare) {
        return op_set_size(&needs->op_sets[stage - STAGE_surface]) > 0;
    }
    return !stages[stage].features || (stages[stage].features & needs->features);
}

static StageInfo stage_of(const Scheduler *scheduler, size_t index)
{
    StageInfo stage = stages[index];
    const bool is_light = !strcmp(stage.program, "light");
    if (is_light && scheduler->light_stages == LIGHT_STAGES_APART) {
        stage.program = index == STAGE_shade_shadow ? "shadows" : "lamps";
    } else if (is_light && scheduler->light_stages == LIGHT_STAGES_MERGED) {
        stage.kernel = "stage_any_shading";
        stage.program = "shade";
    } else if (index == STAGE_surface && halves_surface_stage(scheduler)) {
        stage.kernel = "stage_scatter";
        stage.program = "scatter";
    }
    return stage;
}

static void list_programs(const Scheduler *scheduler, const Requirements *needs, ProgramSet *set)
{
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (is_needed(scheduler, i, needs)) {
            program_named(set, stage_of(scheduler, i).program);
        }
    }
}

static uint64_t wanted_paths(const Scheduler *scheduler, uint64_t pixels)
{
    const Hardware *hardware = scheduler->queue->hardware;
    const uint64_t each =
        hardware->type == CLEAVE_DEVICE_CPU ? CPU_PATHS_PER_UNIT : GPU_PATHS_PER_UNIT;
    return tuning_get(
        scheduler->tuning, NULL, "capacity",
        MIN(MIN(hardware->compute_units * each, pixels * FILM_BATCH), scheduler->path_limit));
}

/* A stage's own setting, else its shape's, else the one for all. */
static uint64_t setting_for(const Scheduler *scheduler, const StageInfo *stage, const char *setting,
                            uint64_t value)
{
    const char *shape = stage->shape == SHAPE_WIDE ? "wide" : "persistent";
    value = tuning_get(scheduler->tuning, NULL, setting, value);
    value = tuning_get(scheduler->tuning, shape, setting, value);
    return stage->shape == SHAPE_SINGLE
               ? 1
               : tuning_get(scheduler->tuning, stage->name, setting, value);
}

static bool create_kernels(Scheduler *scheduler, const Requirements *needs, ProgramSet *set,
                           Error *error)
{
    const Hardware *hardware = scheduler->queue->hardware;
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        const StageInfo chosen = stage_of(scheduler, i);
        const StageInfo *stage = &chosen;
        OpenclKernel *kernel = &scheduler->kernels[i];
        if (!is_needed(scheduler, i, needs)) {
            continue;
        }
        if (!kernel_create(
                scheduler->queue, kernel, program_named(set, stage->program)->handle, stage->kernel,
                setting_for(scheduler, stage, "group", default_group(hardware)), error)) {
            return false;
        }
        /* A group's share of a queue is fixed, so more groups than fit at once even out the times.
         */
        const bool gpu = hardware->type != CLEAVE_DEVICE_CPU;
        const bool is_uneven = i == STAGE_nodes || i == STAGE_ray_nodes; /* Sorted by cost. */
        const uint64_t usual = gpu ? (is_uneven ? 128 : 32) : stage->shape == SHAPE_WIDE ? 8 : 2;
        const uint64_t groups = MIN(setting_for(scheduler, stage, "groups", usual), UINT16_MAX);
        const size_t items = groups * hardware->compute_units * kernel->group;
        scheduler->grids[i] = stage->shape == SHAPE_SINGLE ? 1
                              : gpu                        ? items
                                                           : MIN(items, LARGEST_CPU_LAUNCH);
    }
    return true;
}

static uint32_t pool_size(const Scheduler *scheduler)
{
    const uint32_t paths = scheduler->launch.capacity / slots_per_path(scheduler);
    const bool has_walks = scheduler->kernels[STAGE_subsurface].handle;
    return paths - (has_walks ? paths / PATHS_PER_PAUSED_WALK : 0);
}

static bool launch_stage(Scheduler *scheduler, size_t stage, cl_event *event, Error *error)
{
    const OpenclKernel *kernel = &scheduler->kernels[stage];
    scheduler->launch.stage = (uint32_t)stage;
    scheduler->launch.budget = scheduler->budgets.steps[stage];
    scheduler->launch.pool = pool_size(scheduler);
    return !kernel->handle ||
           kernel_launch(scheduler->queue, kernel,
                         MIN(scheduler->grids[stage], scheduler->launch.capacity),
                         &scheduler->launch, sizeof scheduler->launch, event, error);
}

static bool read_counters(Scheduler *scheduler, cl_event *event, Error *error)
{
    return CL_CALL(error, clEnqueueReadBuffer, scheduler->queue->handle,
                   scheduler->buffers[BUFFER_COUNTERS].handle, CL_FALSE, 0,
                   offsetof(Counters, key_hits), scheduler->seen.mapped, 0, NULL, event);
}

/* With `seen`, reads the counters as soon as the iteration's new paths are in them. */
static bool queue_iteration(Scheduler *scheduler, cl_event *seen, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < STAGE_COUNT; i++) {
        ok = launch_stage(scheduler, i, NULL, error) &&
             (i != STAGE_camera || !seen || read_counters(scheduler, seen, error));
    }
    scheduler->launch.bank ^= 1;
    return ok;
}

/* Waits for the whole iteration, since its queues' lengths are known only at its end. */
static bool run_profiled_iteration(Scheduler *scheduler, cl_event *seen, Error *error)
{
    cl_event events[STAGE_COUNT] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < STAGE_COUNT; i++) {
        ok = launch_stage(scheduler, i, &events[i], error);
    }
    ok = ok && read_counters(scheduler, seen, error) && queue_wait(scheduler->queue, *seen, error);
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (ok && events[i]) {
            const uint32_t length =
                paths_finished(i, scheduler->seen.mapped, scheduler->launch.bank);
            ok = profile_launch(scheduler->profile, stages[i].name, events[i], length,
                                scheduler->launch.capacity, error);
        }
        event_release(scheduler->queue, &events[i]);
    }
    scheduler->launch.bank ^= 1;
    return ok;
}

/* `snapshot` holds the last one of this call, or zeros, and is replaced. */
static bool run_batch(Scheduler *scheduler, uint32_t iterations, CounterSnapshot *snapshot,
                      Error *error)
{
    const double start = clock_seconds();
    cl_event seen = NULL;
    bool ok = scheduler->profile ? run_profiled_iteration(scheduler, &seen, error)
                                 : queue_iteration(scheduler, &seen, error);
    iterations = scheduler->profile ? 1 : iterations;
    for (uint32_t i = 1; ok && i < iterations; i++) {
        ok = queue_iteration(scheduler, NULL, error);
    }
    ok = ok && queue_wait(scheduler->queue, seen, error);
    event_release(scheduler->queue, &seen);
    if (!ok) {
        return false;
    }
    learn_from_batch(scheduler, snapshot, clock_seconds() - start);
    const Counters *counters = scheduler->seen.mapped;
    *snapshot =
        (CounterSnapshot){counters->next_item, counters->paths[counters->bank & 1], iterations};
    return snapshot->paths <= scheduler->launch.capacity ||
           FAIL(error, CLEAVE_ERROR_DEVICE, "the device counts %u paths in a pool of %u",
                snapshot->paths, scheduler->launch.capacity);
}

static bool drain(Scheduler *scheduler, Error *error)
{
    CounterSnapshot snapshot = {0};
    while (scheduler->in_flight) {
        if (!run_batch(scheduler, scheduler->iterations, &snapshot, error)) {
            return false;
        }
        scheduler->in_flight = snapshot.paths > 0;
    }
    return true;
}

static bool submit(Scheduler *scheduler, Work work, Error *error)
{
    Launch *launch = &scheduler->launch;
    if (scheduler->best_capacity != launch->capacity) {
        /* Where a slot's records lie depends on the capacity. */
        const uint32_t capacity = scheduler->best_capacity;
        if (!drain(scheduler, error)) {
            return false;
        }
        launch->capacity = scheduler->best_capacity = capacity;
    }
    if (!buffer_zero(scheduler->queue, &scheduler->buffers[BUFFER_COUNTERS],
                     offsetof(Counters, next_item), sizeof(uint32_t), error)) {
        return false;
    }
    launch->work = work;
    scheduler->in_flight = true;
    const uint32_t items = work.pixel_count * work.sample_count;
    CounterSnapshot snapshot = {0};
    while (snapshot.started < items) {
        /* No more than are sure to find new paths: later ones would run on a draining pool. */
        const uint32_t sure = (items - snapshot.started) / launch->pool;
        if (!run_batch(scheduler, MAX(MIN(sure, scheduler->iterations), 1), &snapshot, error)) {
            return false;
        }
        if (!snapshot.paths && snapshot.started < items) {
            return FAIL(error, CLEAVE_ERROR_DEVICE, "the device has stopped starting paths");
        }
    }
    return true;
}

static bool start(Scheduler *scheduler, Error *error)
{
    /* Under a watchdog, the pool grows only once iterations have proved short. */
    const bool careful = scheduler->queue->hardware->has_watchdog &&
                         !tuning_get(scheduler->tuning, NULL, "capacity", 0);
    scheduler->best_capacity =
        clamp_capacity(scheduler, scheduler->largest_capacity / (careful ? 16. : 1));
    scheduler->launch =
        (Launch){.capacity = scheduler->best_capacity, .node_records = scheduler->node_records};
    scheduler->iterations = 1;
    scheduler->budgets = first_budgets(scheduler->queue->hardware, scheduler->tuning);
    return buffer_zero(scheduler->queue, &scheduler->buffers[BUFFER_COUNTERS], 0, sizeof(Counters),
                       error) &&
           queue_iteration(scheduler, NULL, error);
}

const SchedulerFunctions split_scheduler = {"split", list_programs, wanted_paths, create_kernels,
                                            start,   submit,        drain};
