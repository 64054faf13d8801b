/* The split kernel's stages that run no shader: starting paths, tracing rays and sorting hits. */
#include "kernel/bvh/walk.h"
#include "kernel/film/write.h"
#include "kernel/integrator/start.h"
#include "kernel/integrator/verdict.h"
#include "kernel/opencl/state.h"

enum {
    STEPS_A_TURN = 4, /* Of a walk, between looks for a new ray. */
    RAY_RUN = 128,    /* Neighbouring rays that go to one group. */
    SORT_RUN = 4096   /* Neighbouring hits that are sorted together. */
};

enum { SORT_KEYS = 64, KEY_MISS = SORT_KEYS, KEY_DROPPED };

/* Empties the queues, and gives the free slots to the next items of the work. */
__kernel void stage_plan(PATH_PARAMETERS)
{
    const uint items = launch.work.pixel_count * launch.work.sample_count;
    const uint alive = counters->paths[launch.bank];
    const uint fresh = min(launch.capacity - alive, items - min(counters->next_item, items));
    counters->first_new_item = counters->next_item;
    counters->first_new_slot = alive;
    counters->next_item += fresh;
    counters->paths[launch.bank] = alive + fresh;
    counters->paths[launch.bank ^ 1] = 0;
    counters->next_passage = 0;
    for (uint queue = 0; queue < QUEUE_COUNT; queue++) {
        counters->queued[queue] = 0;
    }
}

__kernel void stage_camera(PATH_PARAMETERS)
{
    OPEN_STAGE;
    FOR_EACH (index, counters->paths[launch.bank] - counters->first_new_slot) {
        const Item item = work_item(launch, pixels, counters->first_new_item + index);
        const Path path = path_start(scene, item.pixel, item.sample);
        store_path(scene, state, counters->first_new_slot + index, &path);
    }
}

INLINE void finish_ray(const KernelScene *scene, State state, uint slot, uint ray_flags, Hit hit)
{
    store_hit(state, slot, hit, ray_flags);
    film_count_traversal(scene, PATH_RECORD(state, slot, SAMPLE).x, ray_flags, hit);
}

INLINE void finish_shadow(const KernelScene *scene, State state, uint slot, uint ray_flags, Hit hit)
{
    const uint verdict = shadow_verdict(scene, ray_flags, hit);
    if (verdict == SHADOW_CLEAR) {
        const Path shadow = load_shadow(scene, state, slot);
        film_add_shadow(scene, &shadow);
    } else if (verdict == SHADOW_NEEDS_SHADERS) {
        if (HAS(scene, FEATURE_SEE_THROUGH)) {
            store_hit(state, slot, hit, ray_flags);
        }
        enqueue(state, QUEUE_SHADE_SHADOW, slot);
    }
}

/* A group's next place in a queue. Groups are dealt runs of it in turn, so that they count in
 * their own memory: a single counter for the whole device cannot keep up. */
INLINE uint take_place(__local uint *taken)
{
    const uint count = atomic_inc(taken);
    return (count / RAY_RUN * (uint)get_num_groups(0) + (uint)get_group_id(0)) * RAY_RUN +
           count % RAY_RUN;
}

/* Persistent threads: each takes a new ray as soon as its own is done, and so does not wait for
 * the slowest of its group (Aila and Laine 2009). */
INLINE void trace_queue(const KernelScene *scene, State state, bool shadows, __local uint *taken)
{
    if (get_local_id(0) == 0) {
        *taken = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    GLOBAL Counters *counters = state.counters;
    const uint count = shadows ? counters->queued[QUEUE_SHADOW] : counters->paths[state.bank];
    uint stack[BVH_STACK_SIZE];
    Ray ray = ray_from(splat3(0), splat3(1), 0, 0, 0);
    Walk walk = walk_begin(scene, &ray, stack);
    uint slot = NONE;
    walk.next = WALK_DONE;
    for (;;) {
        if (walk.next == WALK_DONE) {
            if (slot != NONE && shadows) {
                finish_shadow(scene, state, slot, ray.flags, walk.hit);
            } else if (slot != NONE) {
                finish_ray(scene, state, slot, ray.flags, walk.hit);
            }
            slot = take_place(taken);
            if (slot >= count) {
                return;
            }
            slot = shadows ? queue_slots(state, QUEUE_SHADOW)[slot] : slot;
            ray = shadows ? load_shadow(scene, state, slot).ray : load_ray(state, slot);
            walk = walk_begin(scene, &ray, stack);
        }
#pragma unroll 1
        for (int step = 0; step < STEPS_A_TURN && walk.next != WALK_DONE; step++) {
            walk_step(scene, &ray, &walk, shadows);
        }
    }
}

__kernel void stage_trace(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local uint taken;
    trace_queue(scene, state, false, &taken);
}

__kernel void stage_trace_shadow(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local uint taken;
    trace_queue(scene, state, true, &taken);
}

INLINE uint sort_key(const KernelScene *scene, State state, uint slot)
{
    const Hit hit = load_hit(state, slot);
    const uint ray_flags = HIT_RECORD(state, slot, OWNER).w;
    if (hit.primitive == NONE) {
        return KEY_MISS;
    }
    if (hit.primitive == HIT_SPENT || hit_is_fruitless(scene, ray_flags, hit)) {
        return KEY_DROPPED;
    }
    return (hit.flags >> ITEM_SHADER_SHIFT) % SORT_KEYS;
}

/* Turns the count of each key into its first place in its queue: one atomic a queue. */
INLINE void reserve_places(State state, __local uint *places)
{
    uint surfaces = 0;
    for (uint key = 0; key < SORT_KEYS; key++) {
        surfaces += places[key];
    }
    uint place = atomic_add(&state.counters->queued[QUEUE_SURFACE], surfaces);
    for (uint key = 0; key < SORT_KEYS; key++) {
        const uint count = places[key];
        places[key] = place;
        place += count;
    }
    places[KEY_MISS] = atomic_add(&state.counters->queued[QUEUE_MISS], places[KEY_MISS]);
}

/* Queues misses, and hits by shader. Only short runs are sorted, so that the lanes of a group run
 * one shader, and yet read slots that are close together. */
__kernel void stage_sort(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local uchar keys[SORT_RUN];
    __local uint places[KEY_DROPPED + 1];
    const uint count = counters->paths[launch.bank];
    const uint lane = (uint)get_local_id(0);
    const uint lanes = (uint)get_local_size(0);
    for (uint run = (uint)get_group_id(0) * SORT_RUN; run < count;
         run += (uint)get_num_groups(0) * SORT_RUN) {
        const uint size = min(count - run, (uint)SORT_RUN);
        for (uint key = lane; key <= KEY_DROPPED; key += lanes) {
            places[key] = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = lane; i < size; i += lanes) {
            keys[i] = (uchar)sort_key(scene, state, run + i);
            atomic_inc(&places[keys[i]]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane == 0) {
            reserve_places(state, places);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = lane; i < size; i += lanes) {
            const uint key = keys[i];
            if (key != KEY_DROPPED) {
                queue_slots(state, key == KEY_MISS ? QUEUE_MISS
                                                   : QUEUE_SURFACE)[atomic_inc(&places[key])] =
                    run + i;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
