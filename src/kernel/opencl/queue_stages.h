/* The split kernel's stages that only list paths for other stages. */
#ifndef CLEAVE_KERNEL_OPENCL_QUEUE_STAGES_H
#define CLEAVE_KERNEL_OPENCL_QUEUE_STAGES_H

#include "kernel/opencl/state.h"

/* Neighbouring slots that one group looks through together. */
enum { QUEUE_RUN = 1024, SORT_RUN = 4096 };

enum { SORT_KEYS = 64, KEY_MISS = SORT_KEYS, KEY_DROPPED };

typedef struct LocalQueue {
    uint count, first_place;
    uint slots[QUEUE_RUN];
} LocalQueue;

INLINE bool belongs_in(const KernelScene *scene, SplitState state, uint queue, uint slot)
{
    if (queue == QUEUE_SUBSURFACE) {
        return is_subsurface_path(scene, HIT_RECORD(state, slot, PRIMITIVE).w);
    }
    const Path path = load_path(scene, state, slot);
    return in_volume(scene, path.volumes) || (scene->params->camera_in_volume && path.step == 0);
}

/* Queues the paths that are under a surface, or in volumes. They are often few, and their stages
 * are costly, so a group should be full of them. */
INLINE void queue_stage(const KernelScene *scene, SplitState state, uint queue,
                        __local LocalQueue *found)
{
    const uint count = state.counters->paths[state.bank];
    const uint lane = (uint)get_local_id(0);
    const uint lanes = (uint)get_local_size(0);
    for (uint run = (uint)get_group_id(0) * QUEUE_RUN; run < count;
         run += (uint)get_num_groups(0) * QUEUE_RUN) {
        if (lane == 0) {
            found->count = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint slot = run + lane; slot < min(count, run + QUEUE_RUN); slot += lanes) {
            if (belongs_in(scene, state, queue, slot)) {
                found->slots[atomic_inc(&found->count)] = slot;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane == 0) {
            found->first_place = atomic_add(&state.counters->queued[queue], found->count);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint i = lane; i < found->count; i += lanes) {
            queue_slots(state, queue)[found->first_place + i] = found->slots[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

INLINE uint sort_key(const KernelScene *scene, SplitState state, uint slot)
{
    const Hit hit = load_hit(state, slot);
    const uint ray_flags = HIT_RECORD(state, slot, PRIMITIVE).w;
    if (hit.primitive == NONE) {
        return KEY_MISS;
    }
    if (hit.primitive == HIT_CONSUMED || can_skip_shading(scene, ray_flags, hit)) {
        return KEY_DROPPED;
    }
    return (hit.flags >> PRIM_SHADER_SHIFT) % SORT_KEYS;
}

/* Turns the count of each key into its first place in its queue: one atomic a queue. */
INLINE void reserve_queue_ranges(SplitState state, __local uint *places)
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
INLINE void sort_stage(const KernelScene *scene, SplitState state, __local uchar *keys,
                       __local uint *places)
{
    const uint count = state.counters->paths[state.bank];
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
            reserve_queue_ranges(state, places);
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

#endif
