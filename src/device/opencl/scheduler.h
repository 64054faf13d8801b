/* The host's side of the two ways to trace paths. Each keeps the device supplied with commands
 * from one submit to the next, and keeps every launch short. */
#ifndef CLEAVE_DEVICE_OPENCL_SCHEDULER_H
#define CLEAVE_DEVICE_OPENCL_SCHEDULER_H

#include "device/opencl/kernel.h"
#include "device/opencl/program.h"
#include "device/opencl/watchdog.h"

/* The seconds that a launch of the megakernel, or an iteration of the split kernel, aims to stay
 * under. A display waits that long, and a cancelled render several times as long. */
#define LAUNCH_SECONDS 0.04

/* In the order of the kernels' arguments, after the scene. */
enum {
    BUFFER_FILM,
    BUFFER_PIXELS,
    BUFFER_STATE,
    BUFFER_QUEUES,
    BUFFER_COUNTERS,
    BUFFER_TILE_CACHE,
    BUFFER_COUNT
};

typedef struct Scheduler {
    CommandQueue *queue;
    const Tuning *tuning;
    DeviceStats *profile; /* NULL unless stages are timed. */
    LightStages light_stages;

    OpenclKernel kernels[STAGE_COUNT]; /* Zeroed where unused. The megakernel is the first. */
    size_t grids[STAGE_COUNT];         /* Work-items that fill the device. */
    DeviceBuffer buffers[BUFFER_COUNT];
    DeviceBuffer seen; /* A pinned copy of the counters. */
    Launch launch;
    uint32_t node_records; /* As in Launch. */

    uint32_t largest_capacity; /* That the buffers allow. */
    uint32_t best_capacity;    /* By the times measured so far. */
    uint32_t iterations;       /* Between looks at the counters. */
    uint32_t path_limit;       /* See watchdog.h. */
    StageBudgets budgets;
    uint32_t max_spent; /* By one launch. */
    /* Not yet learnt from. A stall takes two iterations off the count, which may go below zero. */
    double unlearnt_seconds;
    int32_t unlearnt_iterations;
    bool in_flight;
    cl_event pending;       /* The megakernel's latest launch, */
    uint32_t pending_items; /* and its size. */
} Scheduler;

typedef struct SchedulerFunctions {
    const char *name;

    /* Adds the programs for a scene with these needs. */
    void (*list_programs)(const Scheduler *scheduler, const Requirements *needs, ProgramSet *set);

    /* The size of the pool that the device would like for a picture. */
    uint64_t (*wanted_paths)(const Scheduler *scheduler, uint64_t pixels);

    bool (*create_kernels)(Scheduler *scheduler, const Requirements *needs, ProgramSet *set,
                           Error *error);

    /* With buffers bound, queues every kernel with nothing to do. Drivers compile and allocate at a
     * kernel's first launch, which is better done, or found to fail, before the render. */
    bool (*start)(Scheduler *scheduler, Error *error);

    /* Returns once every path of `work`, of which there are under 2^31, has started. */
    bool (*submit)(Scheduler *scheduler, Work work, Error *error);

    /* Afterwards, the commands already queued finish every path. */
    bool (*drain)(Scheduler *scheduler, Error *error);
} SchedulerFunctions;

extern const SchedulerFunctions split_scheduler, mega_scheduler;

/* The length of a stage's queue, if the iteration on that bank took it to the end; else 0. */
uint32_t paths_finished(size_t stage, const Counters *counters, uint32_t bank);

/* Counts a finished launch in the profile. It worked on `paths` of a pool of `capacity`. */
bool profile_launch(DeviceStats *profile, const char *name, cl_event event, uint32_t paths,
                    uint32_t capacity, Error *error);

#endif
