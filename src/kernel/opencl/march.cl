/* The split kernel's stages that march through volumes whose shaders must run. They are persistent
 * threads: each goes on to its next tentative collision, runs the shader there together with its
 * neighbours, and takes a new ray as soon as its own is done. */
#include "kernel/integrator/shadow.h"
#include "kernel/integrator/volume_march.h"
#include "kernel/opencl/volume_state.h"

/* The next slot of a queue, or NONE. */
INLINE uint take_slot(SplitState state, uint queue, GLOBAL uint *taken)
{
    const uint place = atomic_inc(taken);
    return place < state.counters->queued[queue] ? queue_slots(state, queue)[place] : NONE;
}

INLINE void end_march(const KernelScene *scene, SplitState state, uint slot,
                      const FlightMarch *walk)
{
    Path path = load_path(scene, state, slot); /* Again, so that no register holds it meanwhile. */
    const VolumeEvents events = flight_end(scene, &path, &walk->flight, walk->slab);
    store_flight(scene, state, slot, path.throughput, &events);
    if (has_volume_events(scene, &events)) {
        volume_event_slots(state)[atomic_inc(&state.counters->volume_events)] = slot;
    }
}

KERNEL void stage_volume_march(PATH_PARAMETERS)
{
    OPEN_STAGE;
    uint slot = NONE;
    Path path;
    FlightMarch walk;
    for (;;) {
        if (slot == NONE) {
            slot = take_slot(state, QUEUE_VOLUME, &counters->next_volume);
            if (slot == NONE) {
                return;
            }
            path = load_path(scene, state, slot);
            const float end = load_hit(state, slot).t;
            walk = volume_march_begin(scene, &path, end,
                                      load_light_plan(scene, state, slot, &path, end));
        }
        const VolumeProbe probe = flight_advance(scene, &path, &walk);
        if (probe.entry) {
            flight_apply(scene, &walk, medium_at(scene, &path, probe));
        }
        if (!probe.entry || flight_has_stopped(&walk.flight)) {
            end_march(scene, state, slot, &walk);
            slot = NONE;
        }
    }
}

/* Takes a shadow ray on to the next stretch that lies in a volume with a shader, unless it ends
 * first. `hit` is the end of the stretch that it is in. */
INLINE bool shadow_find_march(const KernelScene *scene, Path *shadow, Hit *hit, bool has_marched)
{
    for (;; has_marched = false) {
        if (!has_marched) {
            shadow_leave_open_volumes(scene, shadow, *hit);
            if (volumes_need_shaders(scene, shadow->volumes)) {
                return true;
            }
            shadow->throughput *= constant_transmittance(scene, shadow, hit->t);
        }
        if (hit->primitive == NONE || is_zero3(shadow->throughput)) {
            return false;
        }
        if (!shadow_through_surface(scene, shadow, *hit)) {
            shadow->throughput = splat3(0);
            return false;
        }
        *hit = trace_closest(scene, &shadow->ray);
    }
}

/* Takes each ray that waits for shade_shadow through all that lies before its light. */
KERNEL void stage_volume_shadow(PATH_PARAMETERS)
{
    OPEN_STAGE;
    uint slot = NONE;
    Path shadow;
    Hit hit;
    Transmittance walk;
    bool is_marching = false;
    for (;;) {
        const bool is_new = slot == NONE;
        if (is_new) {
            slot = take_slot(state, QUEUE_SHADE_SHADOW, &counters->next_volume_shadow);
            if (slot == NONE) {
                return;
            }
            shadow = load_shadow(scene, state, slot);
            hit = load_hit(state, slot);
        }
        bool goes_on = is_marching;
        if (!is_marching && shadow_find_march(scene, &shadow, &hit, !is_new)) {
            walk = transmittance_begin(scene, &shadow, hit.t);
            goes_on = true;
        }
        if (goes_on) {
            const VolumeProbe probe = transmittance_advance(scene, &shadow, &walk);
            if (probe.entry) {
                transmittance_apply(&walk, medium_at(scene, &shadow, probe));
            }
            is_marching = probe.entry && transmittance_survives(&walk);
            if (!is_marching) {
                shadow.throughput *= transmittance_result(&walk);
                goes_on = hit.primitive != NONE && !is_zero3(shadow.throughput);
            }
        }
        if (!goes_on) {
            PATH_RECORD(state, slot, THROUGHPUT) = record_of(shadow.throughput, shadow.light);
            slot = NONE;
        }
    }
}
