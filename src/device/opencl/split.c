/* Schedules the split kernel. The host queues a batch of iterations and looks at the counters as
 * they were early in the first. So it learns what to queue next while the device still has nearly
 * the whole batch to run, and the device never waits for it. */
#include "base/clock.h"
#include "device/opencl/tracer.h"

#include <stddef.h>
#include <string.h>

/* A batch should outlast a wake-up of the host and the queueing of the next one. */
#define BATCH_SECONDS 0.6e-3

enum {
    MOST_ITERATIONS = 16,
    GPU_PATHS_A_UNIT = 128 * 1024,
    CPU_PATHS_A_UNIT = 4 * 1024,
    CAPACITY_STEP = 256
};

typedef struct Stage {
    const char *name, *kernel, *program;
    int shape;
    uint64_t features;
} Stage;

#define DESCRIBE_STAGE(kernel, program, shape, features) \
    {#kernel, "stage_" #kernel, #program, SHAPE_##shape, features},
static const Stage stages[] = {SPLIT_STAGES(DESCRIBE_STAGE)};

/* What the host saw of the iteration that began a batch. */
typedef struct Look {
    uint32_t started, paths;
    uint32_t iterations; /* In the batch. */
} Look;

static bool is_needed(const Stage *stage, uint64_t features)
{
    return !stage->features || (stage->features & features);
}

static Stage stage_of(const Tracer *tracer, size_t index)
{
    Stage stage = stages[index];
    const bool runs_shaders = stage.shape == SHAPE_WIDE && strcmp(stage.program, "trace") != 0;
    if (runs_shaders && tracer->bulk.others && (index != STAGE_surface || tracer->bulk.surface)) {
        stage.kernel = "stage_any_shading";
        stage.program = "shade";
    }
    return stage;
}

static void list_programs(const Tracer *tracer, uint64_t features, ProgramSet *set)
{
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (is_needed(&stages[i], features)) {
            program_named(set, stage_of(tracer, i).program);
        }
    }
}

static uint64_t wanted_paths(const Tracer *tracer, uint64_t pixels)
{
    const Hardware *hardware = tracer->queue->hardware;
    const uint64_t each = hardware->type == CLEAVE_DEVICE_CPU ? CPU_PATHS_A_UNIT : GPU_PATHS_A_UNIT;
    return tuning_get(tracer->tuning, NULL, "capacity",
                      MIN(hardware->compute_units * each, pixels * FILM_BATCH));
}

/* A stage's own setting, else its shape's, else the one for all. */
static uint64_t setting_for(const Tracer *tracer, const Stage *stage, const char *setting,
                            uint64_t value)
{
    const char *shape = stage->shape == SHAPE_WIDE ? "wide" : "persistent";
    value = tuning_get(tracer->tuning, NULL, setting, value);
    value = tuning_get(tracer->tuning, shape, setting, value);
    return stage->shape == SHAPE_SINGLE ? 1
                                        : tuning_get(tracer->tuning, stage->name, setting, value);
}

static bool create_kernels(Tracer *tracer, uint64_t features, ProgramSet *set, Error *error)
{
    const Hardware *hardware = tracer->queue->hardware;
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        const Stage chosen = stage_of(tracer, i);
        const Stage *stage = &chosen;
        Kernel *kernel = &tracer->kernels[i];
        if (!is_needed(stage, features)) {
            continue;
        }
        if (!kernel_create(tracer->queue, kernel, program_named(set, stage->program)->handle,
                           stage->kernel,
                           setting_for(tracer, stage, "group", default_group(hardware)), error)) {
            return false;
        }
        /* A group's share of a queue is fixed, so more groups than fit at once even out the times.
         */
        const bool gpu = hardware->type != CLEAVE_DEVICE_CPU;
        const uint64_t usual = gpu ? 32 : stage->shape == SHAPE_WIDE ? 8 : 2;
        const uint64_t groups = MIN(setting_for(tracer, stage, "groups", usual), UINT16_MAX);
        const size_t items = groups * hardware->compute_units * kernel->group;
        tracer->grids[i] = stage->shape == SHAPE_SINGLE ? 1
                           : gpu                        ? items
                                                        : MIN(items, LARGEST_CPU_LAUNCH);
    }
    return true;
}

static bool launch_stage(Tracer *tracer, size_t stage, cl_event *event, Error *error)
{
    const Kernel *kernel = &tracer->kernels[stage];
    tracer->launch.stage = (uint32_t)stage;
    return !kernel->handle ||
           kernel_launch(tracer->queue, kernel, MIN(tracer->grids[stage], tracer->launch.capacity),
                         &tracer->launch, sizeof tracer->launch, event, error);
}

static bool read_counters(Tracer *tracer, cl_event *event, Error *error)
{
    return CL_CALL(error, clEnqueueReadBuffer, tracer->queue->handle,
                   tracer->buffers[BUFFER_COUNTERS].handle, CL_FALSE, 0, sizeof(Counters),
                   tracer->seen.mapped, 0, NULL, event);
}

/* With `seen`, reads the counters as soon as the iteration's new paths are in them. */
static bool queue_iteration(Tracer *tracer, cl_event *seen, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < STAGE_COUNT; i++) {
        ok = launch_stage(tracer, i, NULL, error) &&
             (i != STAGE_camera || !seen || read_counters(tracer, seen, error));
    }
    tracer->launch.bank ^= 1;
    return ok;
}

static uint32_t queue_length(size_t stage, const Counters *counters, uint32_t bank)
{
    switch (stage) {
    case STAGE_plan:
        return 0;
    case STAGE_camera:
        return counters->next_item - counters->first_new_item;
    case STAGE_subsurface:
        return counters->queued[QUEUE_BURIED];
    case STAGE_volume:
        return counters->queued[QUEUE_VOLUME];
    case STAGE_miss:
        return counters->queued[QUEUE_MISS];
    case STAGE_surface:
        return counters->queued[QUEUE_SURFACE];
    case STAGE_trace_shadow:
        return counters->queued[QUEUE_SHADOW];
    case STAGE_shade_shadow:
        return counters->queued[QUEUE_SHADE_SHADOW];
    default:
        return counters->paths[bank];
    }
}

/* Waits for the whole iteration, since its queues' lengths are known only at its end. */
static bool run_profiled_iteration(Tracer *tracer, cl_event *seen, Error *error)
{
    cl_event events[STAGE_COUNT] = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < STAGE_COUNT; i++) {
        ok = launch_stage(tracer, i, &events[i], error);
    }
    ok = ok && read_counters(tracer, seen, error) && queue_wait(tracer->queue, *seen, error);
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        if (ok && events[i]) {
            const uint32_t length = queue_length(i, tracer->seen.mapped, tracer->launch.bank);
            ok = profile_launch(tracer->profile, stages[i].name, events[i], length,
                                tracer->launch.capacity, error);
        }
        event_release(tracer->queue, &events[i]);
    }
    tracer->launch.bank ^= 1;
    return ok;
}

static uint32_t clamp_capacity(const Tracer *tracer, double paths)
{
    const uint32_t steps = (uint32_t)(MIN(paths, tracer->largest_capacity) / CAPACITY_STEP);
    return MIN(MAX(steps, 1) * CAPACITY_STEP, tracer->largest_capacity);
}

/* Learns from the time of one iteration over `paths` paths. A change of capacity empties the pool
 * first, so small differences are let be. */
static void adapt(Tracer *tracer, uint32_t paths, double seconds)
{
    seconds = MAX(seconds, 1e-6);
    const double batch = MIN(BATCH_SECONDS / seconds + 1, MOST_ITERATIONS);
    tracer->iterations =
        (uint32_t)MIN(tuning_get(tracer->tuning, NULL, "iterations", (uint64_t)batch), UINT16_MAX);
    const uint32_t capacity = tracer->launch.capacity;
    const bool slow = seconds > 2 * LAUNCH_SECONDS;
    const bool quick = seconds < LAUNCH_SECONDS / 4 && paths == capacity;
    if ((slow || quick) && !tuning_get(tracer->tuning, NULL, "capacity", 0)) {
        const double fitting = paths * LAUNCH_SECONDS / seconds;
        tracer->best_capacity = clamp_capacity(tracer, MAX(fitting, capacity / 8.0));
    }
}

/* `look` holds the last one of this call, or zeros, and is replaced. */
static bool run_batch(Tracer *tracer, uint32_t iterations, Look *look, Error *error)
{
    const double start = clock_seconds();
    const uint32_t bank = tracer->launch.bank;
    cl_event seen = NULL;
    bool ok = tracer->profile ? run_profiled_iteration(tracer, &seen, error)
                              : queue_iteration(tracer, &seen, error);
    iterations = tracer->profile ? 1 : iterations;
    for (uint32_t i = 1; ok && i < iterations; i++) {
        ok = queue_iteration(tracer, NULL, error);
    }
    ok = ok && queue_wait(tracer->queue, seen, error);
    event_release(tracer->queue, &seen);
    if (!ok) {
        return false;
    }
    if (look->iterations) {
        adapt(tracer, look->paths, (clock_seconds() - start) / look->iterations);
    }
    const Counters *counters = tracer->seen.mapped;
    *look = (Look){counters->next_item, counters->paths[bank], iterations};
    return look->paths <= tracer->launch.capacity ||
           FAIL(error, CLEAVE_ERROR_DEVICE, "the device counts %u paths in a pool of %u",
                look->paths, tracer->launch.capacity);
}

static bool drain(Tracer *tracer, Error *error)
{
    Look look = {0};
    while (tracer->in_flight) {
        if (!run_batch(tracer, tracer->iterations, &look, error)) {
            return false;
        }
        tracer->in_flight = look.paths > 0;
    }
    return true;
}

static bool submit(Tracer *tracer, Work work, Error *error)
{
    Launch *launch = &tracer->launch;
    if (tracer->best_capacity != launch->capacity) {
        /* Where a slot's records lie depends on the capacity. */
        const uint32_t capacity = tracer->best_capacity;
        if (!drain(tracer, error)) {
            return false;
        }
        launch->capacity = tracer->best_capacity = capacity;
    }
    if (!buffer_zero(tracer->queue, &tracer->buffers[BUFFER_COUNTERS],
                     offsetof(Counters, next_item), sizeof(uint32_t), error)) {
        return false;
    }
    launch->work = work;
    tracer->in_flight = true;
    const uint32_t items = work.pixel_count * work.sample_count;
    Look look = {0};
    while (look.started < items) {
        /* No more than are sure to find new paths: later ones would run on a draining pool. */
        const uint32_t sure = (items - look.started) / launch->capacity;
        if (!run_batch(tracer, MAX(MIN(sure, tracer->iterations), 1), &look, error)) {
            return false;
        }
        if (!look.paths && look.started < items) {
            return FAIL(error, CLEAVE_ERROR_DEVICE, "the device has stopped starting paths");
        }
    }
    return true;
}

static bool start(Tracer *tracer, Error *error)
{
    /* Under a watchdog, the pool grows only once iterations have proved short. */
    const bool careful =
        tracer->queue->hardware->has_watchdog && !tuning_get(tracer->tuning, NULL, "capacity", 0);
    tracer->best_capacity = clamp_capacity(tracer, tracer->largest_capacity / (careful ? 16. : 1));
    tracer->launch = (Launch){.capacity = tracer->best_capacity};
    tracer->iterations = 1;
    return buffer_zero(tracer->queue, &tracer->buffers[BUFFER_COUNTERS], 0, sizeof(Counters),
                       error) &&
           queue_iteration(tracer, NULL, error);
}

const TracerFunctions split_tracer = {"split", list_programs, wanted_paths, create_kernels,
                                      start,   submit,        drain};
