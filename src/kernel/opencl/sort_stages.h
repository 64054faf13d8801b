/* The split kernel's stages that sort hits by shader, so that the lanes of a group run one.
 *
 * The surface stage reads and writes many records and runs few instructions, so its queue is sorted
 * only within short runs of neighbouring slots. A node stage is the other way about: its queue is a
 * counting sort of the whole pool, which `sort` counts and `sort_nodes` scatters. */
#ifndef CLEAVE_KERNEL_OPENCL_SORT_STAGES_H
#define CLEAVE_KERNEL_OPENCL_SORT_STAGES_H

#include "kernel/opencl/state.h"

enum { SORT_RUN = 4096 };
enum { SORT_KEYS = 1 + SURFACE_CLASSES * SURFACE_STAGE_KEYS, KEY_MISS = SORT_KEYS, KEY_DROPPED };
enum { NO_NODE_KEY = 0xffff };

typedef struct SortMemory {
    uint places[KEY_DROPPED + 1];
    uint key_hits[NODE_KEY_LIMIT];
    uchar keys[SORT_RUN];
} SortMemory;

typedef struct NodeSortMemory {
    uint starts[NODE_KEY_LIMIT + 1]; /* Of each key in the queue. */
    uint places[NODE_KEY_LIMIT];
    ushort keys[SORT_RUN];
} NodeSortMemory;

#define FOR_EACH_RUN(run, count)                                     \
    for (uint run = (uint)get_group_id(0) * SORT_RUN; run < (count); \
         run += (uint)get_num_groups(0) * SORT_RUN)

#define FOR_EACH_IN_GROUP(index, count) \
    for (uint index = (uint)get_local_id(0); index < (count); index += (uint)get_local_size(0))

INLINE GLOBAL const ShaderData *hit_shader(const KernelScene *scene, Hit hit)
{
    if (scene->params->shader_count > 1U << (32 - PRIM_SHADER_SHIFT)) {
        return &scene->shaders[FETCH(scene, primitives, hit.primitive).material & MATERIAL_SHADER];
    }
    return &scene->shaders[hit.flags >> PRIM_SHADER_SHIFT];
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
    return hit_shader(scene, hit)->surface_key;
}

/* The key of a hit that the surface stage will shade, or NO_NODE_KEY if it needs no node stage. */
INLINE uint node_key(const KernelScene *scene, SplitState state, uint slot)
{
    GLOBAL const ShaderData *shader = hit_shader(scene, load_hit(state, slot));
    return shader->node_values ? shader->node_key : NO_NODE_KEY;
}

/* Turns the counts of some keys into their first places in the queues' buffer, with one atomic. */
INLINE void reserve_queue_range(SplitState state, uint queue, __local uint *places, uint keys)
{
    uint total = 0;
    for (uint key = 0; key < keys; key++) {
        total += places[key];
    }
    uint place = queue * state.capacity + atomic_add(&state.counters->queued[queue], total);
    for (uint key = 0; key < keys; key++) {
        const uint count = places[key];
        places[key] = place;
        place += count;
    }
}

INLINE void reserve_queue_ranges(const KernelScene *scene, SplitState state, __local uint *places)
{
    CONSTANT const uint *starts = scene->params->surface_keys;
    FOR_EACH_IN_GROUP (i, SURFACE_CLASSES + 1) {
        const bool misses = i == SURFACE_CLASSES;
        reserve_queue_range(state, misses ? QUEUE_MISS : QUEUE_SURFACE + i,
                            places + (misses ? KEY_MISS : starts[i]),
                            misses ? 1 : starts[i + 1] - starts[i]);
    }
}

INLINE void sort_run(const KernelScene *scene, SplitState state, uint run, uint size,
                     __local SortMemory *memory)
{
    FOR_EACH_IN_GROUP (key, KEY_DROPPED + 1) {
        memory->places[key] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_GROUP (i, size) {
        const uint key = sort_key(scene, state, run + i);
        memory->keys[i] = (uchar)key;
        atomic_inc(&memory->places[key]);
        const uint nodes = HAS(scene, FEATURE_NODE_STAGE) && key < SORT_KEYS
                               ? node_key(scene, state, run + i)
                               : NO_NODE_KEY;
        if (nodes != NO_NODE_KEY) {
            atomic_inc(&memory->key_hits[nodes]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    reserve_queue_ranges(scene, state, memory->places);
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_GROUP (i, size) {
        const uint key = memory->keys[i];
        if (key != KEY_DROPPED) {
            state.queues[atomic_inc(&memory->places[key])] = run + i;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Queues misses and hits, and counts the hits of each node key. */
INLINE void sort_stage(const KernelScene *scene, SplitState state, __local SortMemory *memory)
{
    const uint count = state.counters->paths[state.bank];
    const uint node_keys = HAS(scene, FEATURE_NODE_STAGE) ? scene->params->node_keys : 0;
    FOR_EACH_IN_GROUP (key, node_keys) {
        memory->key_hits[key] = 0;
    }
    FOR_EACH_RUN (run, count) {
        sort_run(scene, state, run, min(count - run, (uint)SORT_RUN), memory);
    }
    FOR_EACH_IN_GROUP (key, node_keys) {
        if (memory->key_hits[key]) {
            atomic_add(&state.counters->key_hits[key], memory->key_hits[key]);
        }
    }
}

/* Every group sums the counts for itself, which is quicker than another launch. */
INLINE void find_key_starts(const KernelScene *scene, SplitState state, uint keys,
                            __local uint *starts)
{
    FOR_EACH_IN_GROUP (key, keys) {
        starts[key + 1] = state.counters->key_hits[key];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        uint sum = starts[0] = 0;
        for (uint key = 1; key <= keys; key++) {
            starts[key] = sum += starts[key];
        }
    }
    if (get_global_id(0) == 0 && keys) {
        state.counters->queued[QUEUE_NODES] = starts[scene->params->first_ray_key];
        state.counters->ray_node_hits = starts[keys] - starts[scene->params->first_ray_key];
    }
}

INLINE void sort_nodes_run(const KernelScene *scene, SplitState state, uint run, uint size,
                           __local NodeSortMemory *memory)
{
    const uint keys = scene->params->node_keys;
    FOR_EACH_IN_GROUP (key, keys) {
        memory->places[key] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_GROUP (i, size) {
        const uint key = sort_key(scene, state, run + i) < SORT_KEYS
                             ? node_key(scene, state, run + i)
                             : NO_NODE_KEY;
        memory->keys[i] = (ushort)key;
        if (key != NO_NODE_KEY) {
            atomic_inc(&memory->places[key]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_GROUP (key, keys) {
        if (memory->places[key]) {
            memory->places[key] = memory->starts[key] +
                                  atomic_add(&state.counters->key_queued[key], memory->places[key]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_IN_GROUP (i, size) {
        const uint key = memory->keys[i];
        if (key != NO_NODE_KEY) {
            queue_slots(state, QUEUE_NODES)[atomic_inc(&memory->places[key])] = run + i;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Queues the hits that need a node stage, by key. */
INLINE void sort_nodes_stage(const KernelScene *scene, SplitState state,
                             __local NodeSortMemory *memory)
{
    const uint count = state.counters->paths[state.bank];
    const bool has_work = (uint)get_group_id(0) * SORT_RUN < count;
    find_key_starts(scene, state, has_work ? scene->params->node_keys : 0, memory->starts);
    FOR_EACH_RUN (run, count) {
        sort_nodes_run(scene, state, run, min(count - run, (uint)SORT_RUN), memory);
    }
}

#endif
