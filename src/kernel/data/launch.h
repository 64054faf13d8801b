/* What the host and the OpenCL kernels agree on. Every path-tracing kernel takes the same
 * arguments: Params, the scene's arrays (each paged one as PAGES buffers), the film, the list of
 * pixels, path state, queues, Counters, and a Launch by value. A buffer that is not used is NULL.
 */
#ifndef CLEAVE_KERNEL_DATA_LAUNCH_H
#define CLEAVE_KERNEL_DATA_LAUNCH_H

#include "kernel/data/film.h"
#include "kernel/data/records.h"
#include "kernel/data/shader.h"

/* One iteration of the split kernel, in order: X(kernel, name, program, shape, features).
 * The name is public: CLEAVE_TUNING and --profile use it.
 * The kernel is `stage_<kernel>` in opencl/<program>.cl. It is needed if the scene has any of
 * `features`, or if that is 0. device/opencl/split.c has the exceptions to both rules.
 * A SINGLE stage is one work-item. The others loop until their queue is empty, so any number of
 * work-groups of any size is correct. */
#define SPLIT_STAGES(X)                                                          \
    X(plan, "plan", trace, SINGLE, 0)                                            \
    X(camera, "camera", trace, WIDE, 0)                                          \
    X(trace, "trace", trace, PERSISTENT, 0)                                      \
    X(queue_subsurface, "find_buried", trace, WIDE, FEATURE_SUBSURFACE)          \
    X(subsurface, "subsurface", subsurface, PERSISTENT, FEATURE_SUBSURFACE)      \
    X(lamps, "lamps", light, WIDE, FEATURE_LAMPS)                                \
    X(volume_lamps, "volume_lamps", light, WIDE, FEATURE_VOLUME_SHADERS)         \
    X(linked_lights, "linked_lights", linking, WIDE, FEATURE_LINKING)            \
    X(volume, "volume", volume, WIDE, FEATURE_VOLUME)                            \
    X(volume_march, "volume_march", march, PERSISTENT, FEATURE_VOLUME_SHADERS)   \
    X(volume_scatter, "volume_scatter", volume, WIDE, FEATURE_VOLUME_SCATTER)    \
    X(find_casters, "find_casters", caustics, WIDE, FEATURE_SHADOW_CAUSTICS)     \
    X(caustics, "caustics", caustics, PERSISTENT, FEATURE_SHADOW_CAUSTICS)       \
    X(sort, "sort", trace, WIDE, 0)                                              \
    X(sort_nodes, "sort_nodes", trace, WIDE, FEATURE_NODE_STAGE)                 \
    X(nodes, "nodes", nodes, WIDE, FEATURE_NODE_STAGE)                           \
    X(ray_nodes, "ray_nodes", ray_nodes, WIDE, FEATURE_SHADER_RAYS)              \
    X(miss, "miss", light, WIDE, 0)                                              \
    X(closures, "closures", closures, WIDE, 0)                                   \
    X(surface, "surface", surface, WIDE, 0)                                      \
    X(surface_layered, "surface_layered", surface_layered, WIDE, 0)              \
    X(surface_rare, "surface_rare", surface_rare, WIDE, 0)                       \
    X(trace_shadow, "trace_shadow", trace, PERSISTENT, 0)                        \
    X(volume_shadow, "volume_shadow", march, PERSISTENT, FEATURE_VOLUME_SHADERS) \
    X(shade_shadow, "shade_shadow", light, WIDE, 0)

#define NUMBER_STAGE(kernel, name, program, shape, features) STAGE_##kernel,
enum { SPLIT_STAGES(NUMBER_STAGE) STAGE_COUNT };

/* These count their steps on a device with a watchdog; see opencl/budget.h. */
#define BUDGETED_STAGES(X) \
    X(trace)               \
    X(subsurface)          \
    X(volume_lamps)        \
    X(linked_lights) X(volume_march) X(caustics) X(trace_shadow) X(volume_shadow) X(shade_shadow)

enum { MAX_BUDGET = 1 << 30 }; /* Steps in a launch. */

/* A bank has one slot for a paused random walk after this many of the pool's. */
enum { PATHS_PER_PAUSED_WALK = 32 };

enum { SHAPE_SINGLE, SHAPE_WIDE, SHAPE_PERSISTENT };

/* Each queue is `capacity` slot numbers; all share one buffer. The last three are used up before
 * the first three are filled, and so share their room. */
enum {
    QUEUE_MISS,
    QUEUE_SURFACE, /* One for each class. */
    QUEUE_SHADOW = QUEUE_SURFACE + SURFACE_CLASSES,
    QUEUE_SHADE_SHADOW,
    QUEUE_NODES, /* The hits of the ray-node stage follow those that it counts. */
    QUEUE_SUBSURFACE,
    QUEUE_VOLUME,
    QUEUE_CAUSTICS,
    QUEUE_COUNT
};
enum { QUEUE_BUFFERS = QUEUE_SUBSURFACE };

/* Zeroed before the first iteration. For each new Work the host zeroes `next_item`. */
typedef struct Counters {
    uint next_item; /* The (pixel, sample) pairs of the Work that have been started. */
    uint paths[2];  /* In each bank. */
    uint first_new_item, first_new_slot;
    uint queued[QUEUE_COUNT];
    uint next_subsurface; /* Where the subsurface stage's threads have got to. */
    uint next_volume, next_volume_shadow, next_caustic; /* Likewise. */
    uint volume_events; /* The paths that wait for volume_scatter. */
    uint ray_node_hits;
    uint paused_walks;
    uint bank; /* Of the iteration that is under way. */
    /* The rest of these are for opencl/budget.h. */
    uint next_volume_lamps, next_linked, next_shade_shadow;
    uint first_stage; /* That this iteration runs. */
    uint spent[STAGE_COUNT], is_stalled[STAGE_COUNT];
    uint max_spent, stalls[STAGE_COUNT]; /* Since the first iteration. */
    /* For each node key, its hits and how many of them have been queued. The host reads neither. */
    uint key_hits[NODE_KEY_LIMIT], key_queued[NODE_KEY_LIMIT];
} Counters;

/* Iterations alternate `bank` between 0 and 1. One reads the paths in its bank, after filling the
 * free slots with new ones, and packs the survivors into the other. So all work is finished when
 * `next_item` is pixel_count x sample_count, which must be under 2^31, and the next bank is empty.
 *
 * The megakernel, `trace_paths` in opencl/mega.cl, needs no state or queues: it traces items
 * `first_item` to `first_item + capacity - 1` of the Work, one a work-item. */
typedef struct Launch {
    Tile tile;
    Work work;
    uint capacity; /* Slots in a bank. */
    uint pool;     /* The most paths in it; see opencl/volume_state.h and paused_walks.h. */
    uint bank;
    uint node_records; /* A slot, for the values that the node stages make. */
    uint first_item;
    uint has_pixel_list;
    uint stage;
    uint budget; /* In steps. */
} Launch;

#endif
