/* The split kernel's stages that run no shader: starting paths, tracing rays and sorting hits. */
#define MIN_WAVES 4

#include "kernel/bvh/traversal.h"
#include "kernel/film/write.h"
#include "kernel/integrator/camera_path.h"
#include "kernel/integrator/crossing.h"
#include "kernel/integrator/shadow_result.h"
#include "kernel/opencl/ray_queue.h"
#include "kernel/opencl/sort_stages.h"
#include "kernel/opencl/subsurface_queue.h"
#include "kernel/volume/constant.h"

enum {
    STEPS_PER_REFILL = 4, /* Of a traversal, between looks for a new ray. */
    TURN_STEPS = STEPS_PER_REFILL * (NODES_PER_STEP + 1) /* The same, as a budget counts them. */
};

/* Empties the queues, and gives the free slots to the next items of the work. */
__kernel void stage_plan(PATH_PARAMETERS)
{
    if (HAS_BUDGET && resume_stalled_stage(counters, launch.bank)) {
        return;
    }
    const uint items = launch.work.pixel_count * launch.work.sample_count;
    const uint alive = counters->paths[launch.bank];
    const uint fresh = min(launch.pool - alive, items - min(counters->next_item, items));
    counters->first_new_item = counters->next_item;
    counters->first_new_slot = alive;
    counters->next_item += fresh;
    counters->paths[launch.bank] = alive + fresh;
    counters->paths[launch.bank ^ 1] = 0;
    counters->bank = launch.bank;
    counters->next_volume_lamps = counters->next_linked = 0;
    counters->next_subsurface = counters->next_shade_shadow = 0;
    counters->volume_events = counters->next_volume = counters->next_volume_shadow = 0;
    counters->ray_node_hits = counters->next_caustic = counters->paused_walks = 0;
    for (uint queue = 0; queue < QUEUE_COUNT; queue++) {
        counters->queued[queue] = 0;
    }
}

KERNEL void stage_camera(PATH_PARAMETERS)
{
    OPEN_STAGE;
    FOR_EACH (key, params->node_keys) { /* Too many for the plan's one work-item. */
        counters->key_hits[key] = counters->key_queued[key] = 0;
    }
    FOR_EACH (index, counters->paths[launch.bank] - counters->first_new_slot) {
        const WorkItem item = work_item(launch, pixels, counters->first_new_item + index);
        const Path path = path_start(scene, item.pixel, item.sample);
        store_path(scene, state, counters->first_new_slot + index, &path);
    }
}

INLINE Ray start_ray(const KernelScene *scene, SplitState state, uint slot, bool is_shadow)
{
    if (is_shadow) {
        Path shadow = load_shadow(scene, state, slot);
        shadow_allow_crossings(scene, &shadow);
        return ray_copy(&shadow.ray);
    }
    Path path = load_path(scene, state, slot);
    path_allow_crossings(scene, &path);
    return ray_copy(&path.ray);
}

INLINE void finish_ray(const KernelScene *scene, SplitState state, uint slot, uint ray_flags,
                       Hit hit)
{
    if (HAS(scene, FEATURE_CUTOUTS) && hit.crossed) {
        Path path = load_path(scene, state, slot);
        path_count_crossings(scene, &path, hit);
        store_crossings(state, slot, &path);
        ray_flags = path.ray.flags;
    }
    store_hit(state, slot, hit, ray_flags);
    film_count_traversal(scene, PATH_RECORD(state, slot, SAMPLE).x, ray_flags, hit);
}

INLINE void finish_shadow(const KernelScene *scene, SplitState state, uint slot, uint ray_flags,
                          Hit hit)
{
    const uint result = shadow_result(scene, ray_flags, hit);
    if (result == SHADOW_CLEAR) {
        Path shadow = load_shadow(scene, state, slot);
        shadow_cross_constant_volumes(scene, &shadow);
        shadow_count_crossings(scene, &shadow, hit);
        film_add_shadow(scene, &shadow);
    } else if (result == SHADOW_NEEDS_SHADERS) {
        if (HAS(scene, FEATURE_CUTOUTS) && hit.absorbed > 0.0f) {
            Path shadow = load_shadow(scene, state, slot);
            shadow_count_crossings(scene, &shadow, hit);
            PATH_RECORD(state, slot, THROUGHPUT) = record_of(shadow.throughput, shadow.light);
        }
        if (HAS(scene, FEATURE_TRANSPARENT_SHADOWS)) {
            store_hit(state, slot, hit, ray_flags);
        }
        enqueue(state, QUEUE_SHADE_SHADOW, slot);
    }
}

/* Persistent threads: each takes a new ray as soon as its own is done, and so does not wait for
 * the slowest of its group (Aila and Laine 2009). */
INLINE void trace_queue(const KernelScene *scene, SplitState state, const Launch *launch,
                        bool shadows, __local RayQueue *rays)
{
    ray_queue_open(rays, state, launch);
    GLOBAL Counters *counters = state.counters;
    const uint count = shadows ? counters->queued[QUEUE_SHADOW] : counters->paths[state.bank];
    uint stack[TRAVERSAL_WORDS];
    Ray ray = ray_from(splat3(0), splat3(1), 0, 0, 0);
    Traversal traversal = traversal_begin(scene, &ray, stack);
    uint slot = NONE;
    traversal.next = TRAVERSAL_DONE;
    uint steps = 0;
    for (;; steps += TURN_STEPS) {
        if (traversal.next == TRAVERSAL_DONE) {
            if (slot != NONE && shadows) {
                finish_shadow(scene, state, slot, ray.flags,
                              traversal_result(scene, &traversal, true));
            } else if (slot != NONE) {
                finish_ray(scene, state, slot, ray.flags,
                           traversal_result(scene, &traversal, false));
            }
            slot = ray_queue_take(rays, launch, steps);
            if (slot >= count) {
                break;
            }
            slot = shadows ? queue_slots(state, QUEUE_SHADOW)[slot] : slot;
            ray = start_ray(scene, state, slot, shadows);
            traversal = traversal_begin(scene, &ray, stack);
        }
#pragma unroll 1
        for (int step = 0; step < STEPS_PER_REFILL && traversal.next != TRAVERSAL_DONE; step++) {
            ray_conceal(scene, &ray);
            traversal_step(scene, &ray, &traversal, shadows,
                           (DEFERS_CUTOUTS ? DEFER_CUTOUTS : 0) |
                               (step < STEPS_PER_REFILL - 1 ? DEFER_CURVES : 0));
        }
        if (DEFERS_CUTOUTS) {
            traversal_test_deferred_hit(scene, &ray, &traversal, shadows);
        }
    }
    ray_queue_close(rays, state, launch, count, steps);
}

KERNEL void stage_trace(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local RayQueue rays;
    trace_queue(scene, state, &launch, false, &rays);
}

KERNEL void stage_trace_shadow(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local RayQueue rays;
    trace_queue(scene, state, &launch, true, &rays);
}

KERNEL void stage_queue_subsurface(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local LocalQueue found;
    queue_subsurface_stage(scene, state, &found);
}

KERNEL void stage_sort(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local SortMemory memory;
    sort_stage(scene, state, &memory);
}

KERNEL void stage_sort_nodes(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local NodeSortMemory memory;
    if (FEATURES & FEATURE_NODE_STAGE) {
        sort_nodes_stage(scene, state, &memory);
    }
}
