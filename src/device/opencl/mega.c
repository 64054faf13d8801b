/* Schedules the megakernel: one launch runs while the next waits in the queue behind it. */
#include "base/clock.h"
#include "device/opencl/scheduler.h"

enum { FIRST_PATHS_PER_UNIT = 1024, LARGEST_LAUNCH = 1 << 26 };

static void list_programs(const Scheduler *scheduler, const Requirements *needs, ProgramSet *set)
{
    (void)scheduler;
    (void)needs;
    program_named(set, "mega");
}

static uint64_t wanted_paths(const Scheduler *scheduler, uint64_t pixels)
{
    (void)scheduler;
    (void)pixels;
    return 0;
}

static bool create_kernels(Scheduler *scheduler, const Requirements *needs, ProgramSet *set,
                           Error *error)
{
    (void)needs;
    const uint64_t group =
        tuning_get(scheduler->tuning, NULL, "group", default_group(scheduler->queue->hardware));
    return kernel_create(scheduler->queue, &scheduler->kernels[0],
                         program_named(set, "mega")->handle, "trace_paths",
                         tuning_get(scheduler->tuning, "mega", "group", group), error);
}

static void choose_size(Scheduler *scheduler, double paths)
{
    const Hardware *hardware = scheduler->queue->hardware;
    /* A path cannot be carried over, so under a watchdog a cheap launch earns no larger one. */
    const double most =
        hardware->type == CLEAVE_DEVICE_CPU ? LARGEST_CPU_LAUNCH
        : hardware->has_watchdog
            ? MIN(hardware->compute_units * FIRST_PATHS_PER_UNIT, scheduler->path_limit)
            : LARGEST_LAUNCH;
    const size_t group = scheduler->kernels[0].group;
    const uint64_t groups = MAX((uint64_t)MIN(paths, most) / group, hardware->compute_units);
    scheduler->best_capacity = (uint32_t)MIN(
        tuning_get(scheduler->tuning, NULL, "capacity", groups * group), LARGEST_LAUNCH);
}

static bool launch(Scheduler *scheduler, uint32_t first, uint32_t count, cl_event *event,
                   Error *error)
{
    scheduler->launch.first_item = first;
    scheduler->launch.capacity = count;
    return kernel_launch(scheduler->queue, &scheduler->kernels[0], count, &scheduler->launch,
                         sizeof scheduler->launch, event, error);
}

static bool drain(Scheduler *scheduler, Error *error)
{
    const bool ok = !scheduler->pending ||
                    (queue_wait(scheduler->queue, scheduler->pending, error) &&
                     (!scheduler->profile ||
                      profile_launch(scheduler->profile, "mega", scheduler->pending,
                                     scheduler->pending_items, scheduler->pending_items, error)));
    event_release(scheduler->queue, &scheduler->pending);
    return ok;
}

static bool submit(Scheduler *scheduler, Work work, Error *error)
{
    scheduler->launch.work = work;
    const uint32_t items = work.pixel_count * work.sample_count;
    for (uint32_t first = 0; first < items; first += scheduler->pending_items) {
        const double start = clock_seconds();
        const uint32_t count = MIN(scheduler->best_capacity, items - first);
        const uint32_t earlier = scheduler->pending ? scheduler->pending_items : 0;
        cl_event event = NULL;
        if (!launch(scheduler, first, count, &event, error) || !drain(scheduler, error)) {
            event_release(scheduler->queue, &event);
            return false;
        }
        scheduler->pending = event;
        scheduler->pending_items = count;

        /* That wait was as long as the earlier launch, or shorter if the caller paused. So the size
         * may fall at once, but only doubles. */
        const double fitting = earlier * LAUNCH_SECONDS / MAX(clock_seconds() - start, 1e-6);
        if (earlier && (fitting < earlier || earlier >= scheduler->best_capacity / 2)) {
            choose_size(scheduler, MIN(fitting, 2.0 * scheduler->best_capacity));
        }
    }
    return CL_CALL(error, clFlush, scheduler->queue->handle);
}

static bool start(Scheduler *scheduler, Error *error)
{
    const Hardware *hardware = scheduler->queue->hardware;
    const double boldness = hardware->has_watchdog || hardware->type == CLEAVE_DEVICE_CPU ? 1 : 16;
    choose_size(scheduler, boldness * hardware->compute_units * FIRST_PATHS_PER_UNIT);
    scheduler->launch = (Launch){0};
    return launch(scheduler, 0, 0, NULL, error);
}

const SchedulerFunctions mega_scheduler = {"mega", list_programs, wanted_paths, create_kernels,
                                           start,  submit,        drain};
