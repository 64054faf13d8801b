/* The split kernel's stage for hits on surfaces. */
#ifndef CLEAVE_KERNEL_OPENCL_SURFACE_STAGE_H
#define CLEAVE_KERNEL_OPENCL_SURFACE_STAGE_H

#include "kernel/integrator/surface.h"
#include "kernel/opencl/state.h"

/* A work-group's claims on the next bank and on the shadow queue. */
typedef struct GroupAllocation {
    uint paths, shadows;
    uint first_path, first_shadow;
} GroupAllocation;

/* Leaves a shadow ray in the slot if `has_shadow`; true if the path goes on. */
INLINE bool shade_slot(const KernelScene *scene, SplitState state, uint slot, Path *path,
                       bool *has_shadow)
{
    const Hit hit = load_hit(state, slot);
    *path = load_path(scene, state, slot);
    Lobe lobes[MAX_LOBES];
    const Surface surface = surface_shade(scene, path, hit, slot_node_values(state, slot), lobes);
    Path shadow;
    *has_shadow = surface_direct_light(scene, path, &surface, &shadow);
    if (*has_shadow) {
        store_shadow(scene, state, slot, &shadow);
    }
    return surface_scatter(scene, path, &surface, hit);
}

/* A device makes about one atomic a clock on one address, which is fewer than the paths that it
 * shades; so a group counts among itself, and claims its places all at once. */
INLINE void surface_stage(const KernelScene *scene, SplitState state, uint queue,
                          __local GroupAllocation *allocation)
{
    const uint count = state.counters->queued[queue];
    const uint lane = (uint)get_local_id(0);
    if (lane == 0) {
        allocation->paths = allocation->shadows = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint first = (uint)(get_group_id(0) * get_local_size(0)); first < count;
         first += (uint)get_global_size(0)) {
        const uint slot = first + lane < count ? queue_slots(state, queue)[first + lane] : NONE;
        Path path;
        bool has_shadow = false;
        const bool goes_on = slot != NONE && shade_slot(scene, state, slot, &path, &has_shadow);
        const uint path_place = goes_on ? atomic_inc(&allocation->paths) : 0;
        const uint shadow_place = has_shadow ? atomic_inc(&allocation->shadows) : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane == 0) {
            allocation->first_path =
                atomic_add(&state.counters->paths[state.bank ^ 1], allocation->paths);
            allocation->first_shadow =
                atomic_add(&state.counters->queued[QUEUE_SHADOW], allocation->shadows);
            allocation->paths = allocation->shadows = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (goes_on) {
            store_path_in_next_bank(scene, state, allocation->first_path + path_place, &path);
        }
        if (has_shadow) {
            queue_slots(state, QUEUE_SHADOW)[allocation->first_shadow + shadow_place] = slot;
        }
    }
}

#endif
