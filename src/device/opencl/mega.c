/* Schedules the megakernel: one launch runs while the next waits in the queue behind it. */
#include "base/clock.h"
#include "device/opencl/tracer.h"

enum { FIRST_PATHS_A_UNIT = 1024, LARGEST_LAUNCH = 1 << 26 };

static void list_programs(const Tracer *tracer, uint64_t features, ProgramSet *set)
{
    (void)tracer;
    (void)features;
    program_named(set, "mega");
}

static uint64_t wanted_paths(const Tracer *tracer, uint64_t pixels)
{
    (void)tracer;
    (void)pixels;
    return 0;
}

static bool create_kernels(Tracer *tracer, uint64_t features, ProgramSet *set, Error *error)
{
    (void)features;
    const uint64_t group =
        tuning_get(tracer->tuning, NULL, "group", default_group(tracer->queue->hardware));
    return kernel_create(tracer->queue, &tracer->kernels[0], program_named(set, "mega")->handle,
                         "trace_paths", tuning_get(tracer->tuning, "mega", "group", group), error);
}

static void choose_size(Tracer *tracer, double paths)
{
    const Hardware *hardware = tracer->queue->hardware;
    const double most = hardware->type == CLEAVE_DEVICE_CPU ? LARGEST_CPU_LAUNCH : LARGEST_LAUNCH;
    const size_t group = tracer->kernels[0].group;
    const uint64_t groups = MAX((uint64_t)MIN(paths, most) / group, hardware->compute_units);
    tracer->best_capacity =
        (uint32_t)MIN(tuning_get(tracer->tuning, NULL, "capacity", groups * group), LARGEST_LAUNCH);
}

static bool launch(Tracer *tracer, uint32_t first, uint32_t count, cl_event *event, Error *error)
{
    tracer->launch.first_item = first;
    tracer->launch.capacity = count;
    return kernel_launch(tracer->queue, &tracer->kernels[0], count, &tracer->launch,
                         sizeof tracer->launch, event, error);
}

static bool drain(Tracer *tracer, Error *error)
{
    const bool ok =
        !tracer->pending ||
        (queue_wait(tracer->queue, tracer->pending, error) &&
         (!tracer->profile || profile_launch(tracer->profile, "mega", tracer->pending,
                                             tracer->pending_items, tracer->pending_items, error)));
    event_release(tracer->queue, &tracer->pending);
    return ok;
}

static bool submit(Tracer *tracer, Work work, Error *error)
{
    tracer->launch.work = work;
    const uint32_t items = work.pixel_count * work.sample_count;
    for (uint32_t first = 0; first < items; first += tracer->pending_items) {
        const double start = clock_seconds();
        const uint32_t count = MIN(tracer->best_capacity, items - first);
        const uint32_t earlier = tracer->pending ? tracer->pending_items : 0;
        cl_event event = NULL;
        if (!launch(tracer, first, count, &event, error) || !drain(tracer, error)) {
            event_release(tracer->queue, &event);
            return false;
        }
        tracer->pending = event;
        tracer->pending_items = count;

        /* That wait was as long as the earlier launch, or shorter if the caller paused. So the size
         * may fall at once, but only doubles. */
        const double fitting = earlier * LAUNCH_SECONDS / MAX(clock_seconds() - start, 1e-6);
        if (earlier && (fitting < earlier || earlier >= tracer->best_capacity / 2)) {
            choose_size(tracer, MIN(fitting, 2.0 * tracer->best_capacity));
        }
    }
    return CL_CALL(error, clFlush, tracer->queue->handle);
}

static bool start(Tracer *tracer, Error *error)
{
    const Hardware *hardware = tracer->queue->hardware;
    const double boldness = hardware->has_watchdog || hardware->type == CLEAVE_DEVICE_CPU ? 1 : 16;
    choose_size(tracer, boldness * hardware->compute_units * FIRST_PATHS_A_UNIT);
    tracer->launch = (Launch){0};
    return launch(tracer, 0, 0, NULL, error);
}

const TracerFunctions mega_tracer = {"mega", list_programs, wanted_paths, create_kernels,
                                     start,  submit,        drain};
