/* The split kernel's stage for hits on surfaces. */
#ifndef CLEAVE_KERNEL_OPENCL_SURFACE_STAGE_H
#define CLEAVE_KERNEL_OPENCL_SURFACE_STAGE_H

#include "kernel/integrator/surface.h"
#include "kernel/opencl/caustic_state.h"
#include "kernel/opencl/claims.h"
#ifdef LOBES_IN_POOL
#include "kernel/opencl/surface_state.h"
#endif

/* Leaves a shadow ray in the slot if `has_shadow`; true if the path goes on. */
INLINE bool shade_slot(const KernelScene *scene, SplitState state, uint slot, uint place,
                       Path *path, bool *has_shadow)
{
    Hit hit = load_hit(state, slot);
    *path = load_path(scene, state, slot);
    Lobe lobes[MAX_LOBES];
#ifdef LOBES_IN_POOL
    Surface surface = load_surface(scene, state, place, path, hit, lobes);
#else
    const Surface surface = surface_shade(scene, path, hit, slot_node_values(state, slot), lobes);
#endif
    Path shadow;
    const CausticConnection connection = load_connection(scene, state, slot, path->ray.flags, hit);
    *has_shadow = surface_direct_light(scene, path, &surface, &connection, &shadow);
#ifdef LOBES_IN_POOL
    /* Loaded again, so that none of it need be kept while the light is chosen. */
    slot = concealed_word(slot);
    hit = load_hit(state, slot);
    *path = load_path(scene, state, slot);
    surface = load_surface(scene, state, concealed_word(place), path, hit, lobes);
#endif
    if (*has_shadow) {
        store_shadow(scene, state, slot, &shadow);
        if (connection.refractions) { /* They count as its bounces. */
            store_counts(scene, state, slot, &shadow);
        }
    }
    return surface_scatter(scene, path, &surface, hit);
}

INLINE void surface_stage(const KernelScene *scene, SplitState state, uint queue,
                          __local GroupClaims *claims)
{
    const uint count = state.counters->queued[queue];
    const uint lane = (uint)get_local_id(0);
    claims_begin(claims);
    for (uint first = (uint)(get_group_id(0) * get_local_size(0)); first < count;
         first += (uint)get_global_size(0)) {
        const uint slot = first + lane < count ? queue_slots(state, queue)[first + lane] : NONE;
        Path path;
        bool has_shadow = false;
        const bool goes_on =
            slot != NONE && shade_slot(scene, state, slot, first + lane, &path, &has_shadow);
        if (CONCEALS_VALUES && !goes_on) { /* Or all its old values would be kept until here. */
            path = (Path){0};
        }
        const uint2 places = claim_places(claims, goes_on, &state.counters->paths[state.bank ^ 1],
                                          has_shadow, &state.counters->queued[QUEUE_SHADOW]);
        if (goes_on) {
            store_path_in_next_bank(scene, state, places.x, &path);
        }
        if (has_shadow) {
            queue_slots(state, QUEUE_SHADOW)[places.y] = slot;
        }
    }
}

#endif
