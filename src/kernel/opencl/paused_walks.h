/* Carries an unfinished random walk over to the next iteration. A few walks take twenty times the
 * mean number of flights, and the whole device would wait for them in every iteration.
 *
 * The path goes to the next bank as it is, still under the surface. What its walk has changed goes
 * to one of the slots that the host leaves free after the pool. Every bit is kept, so the picture
 * does not depend on which walks were paused. */
#ifndef CLEAVE_KERNEL_OPENCL_PAUSED_WALKS_H
#define CLEAVE_KERNEL_OPENCL_PAUSED_WALKS_H

#include "kernel/integrator/subsurface_exit.h"
#include "kernel/opencl/state.h"

INLINE void store_walk(SplitState state, uint slot, const SubsurfaceState *crossing)
{
    const RandomWalk *walk = &crossing->walk;
    const SubsurfaceMedium *medium = &walk->medium;
    PATH_RECORD(state, slot, ORIGIN) = record_of(crossing->ray.origin, crossing->random);
    PATH_RECORD(state, slot, DIRECTION) = record_of(crossing->ray.direction, as_uint(walk->flight));
    PATH_RECORD(state, slot, SOURCE) = record_of(walk->odds, walk->flights);
    PATH_RECORD(state, slot, THROUGHPUT) = record_of(walk->weight, as_uint(walk->phase));
    PATH_RECORD(state, slot, SAMPLE) = record_of(walk->pull, as_uint(walk->depth));
    PATH_RECORD(state, slot, SCATTER) = record_of(walk->pull_norm, as_uint(walk->thickness));
    PATH_RECORD(state, slot, RADIUS) = record_of(medium->extinction, as_uint(medium->anisotropy));
    PATH_RECORD(state, slot, ALBEDO) = record_of(medium->albedo, 0);
}

/* Over a walk that has just begun. */
INLINE void load_walk(SplitState state, uint slot, SubsurfaceState *crossing)
{
    const uint4 origin = PATH_RECORD(state, slot, ORIGIN);
    const float4 direction = as_float4(PATH_RECORD(state, slot, DIRECTION));
    const uint4 odds = PATH_RECORD(state, slot, SOURCE);
    const float4 weight = as_float4(PATH_RECORD(state, slot, THROUGHPUT));
    const float4 pull = as_float4(PATH_RECORD(state, slot, SAMPLE));
    const float4 pull_norm = as_float4(PATH_RECORD(state, slot, SCATTER));
    const float4 extinction = as_float4(PATH_RECORD(state, slot, RADIUS));
    const SubsurfaceMedium medium = {extinction.xyz,
                                     as_float4(PATH_RECORD(state, slot, ALBEDO)).xyz, extinction.w};
    RandomWalk *walk = &crossing->walk;
    crossing->random = origin.w;
    crossing->ray.origin = as_float4(origin).xyz;
    crossing->ray.direction = direction.xyz;
    crossing->ray.t_max = walk->flight = direction.w;
    crossing->ray.source_primitive = crossing->ray.source_object = NONE;
    walk->medium = medium;
    walk->odds = as_float4(odds).xyz;
    walk->flights = odds.w;
    walk->weight = weight.xyz;
    walk->phase = weight.w;
    walk->pull = pull.xyz;
    walk->depth = pull.w;
    walk->pull_norm = pull_norm.xyz;
    walk->thickness = pull_norm.w;
}

/* Between two flights. False if there is no room, and the walk must go on now. */
INLINE bool pause_walk(SplitState state, const Launch *launch, uint slot,
                       const SubsurfaceState *crossing)
{
    const uint place = atomic_inc(&state.counters->paused_walks);
    if (place >= launch->pool / PATHS_PER_PAUSED_WALK) {
        return false;
    }
    SplitState next = state;
    next.bank ^= 1;
    const uint next_slot = atomic_inc(&state.counters->paths[next.bank]);
    for (uint record = 0; record < BANK_RECORDS; record++) {
        uint4 words = *record_at(state, state.bank & 1, slot, record);
        if (record == RECORD_ALBEDO) {
            words.w = (words.w & INTERIOR_FLAGS) | (place + 1) << PAUSED_WALK_SHIFT;
        }
        *record_at(state, next.bank & 1, next_slot, record) = words;
    }
    store_walk(next, launch->pool + place, crossing);
    HIT_RECORD(state, slot, PRIMITIVE).x = HIT_CONSUMED;
    return true;
}

/* The walk of the path in `slot`, from its start or from where it was paused. */
INLINE SubsurfaceState take_up_walk(const KernelScene *scene, SplitState state,
                                    const Launch *launch, uint slot)
{
    Path path = load_path(scene, state, slot);
    path.interior = load_interior(state, slot);
    SubsurfaceState crossing = subsurface_begin(scene, &path);
    const uint paused = PATH_RECORD(state, slot, ALBEDO).w >> PAUSED_WALK_SHIFT;
    if (paused) {
        load_walk(state, launch->pool + paused - 1, &crossing);
    }
    return crossing;
}

#endif
