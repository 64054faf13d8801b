/* The split kernel's stages that march through volumes whose shaders must run. They are persistent
 * threads: each goes on to its next tentative collision, runs the shader there together with its
 * neighbours, and takes a new ray as soon as its own is done. */
#include "kernel/integrator/shadow.h"
#include "kernel/integrator/volume_march.h"
#include "kernel/opencl/volume_state.h"

/* Whether to take a branch. The lanes of a warp first meet, or those that left the last branch at
 * different times would each go through this one by themselves. */
INLINE bool together(bool wanted)
{
    return count_lanes(wanted) && wanted;
}

/* For finding a tentative collision, and measuring it. */
INLINE uint probe_steps(const KernelScene *scene, VolumeProbe probe)
{
    return 4 + (probe.entry ? scene->shaders[scene->volumes[probe.entry].shader].volume_steps : 0);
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
    uint steps = 0;
    bool is_done = false;
    Path path;
    FlightMarch walk;
    while (count_lanes(!is_done)) {
        if (slot == NONE && !is_done) {
            slot = take_slot(state, &launch, QUEUE_VOLUME, &counters->next_volume, &steps);
            is_done = slot == NONE;
            if (!is_done) {
                path = load_path(scene, state, slot);
                const float end = load_hit(state, slot).t;
                walk = volume_march_begin(scene, &path, end,
                                          load_light_plan(scene, state, slot, &path, end));
            }
        }
        VolumeProbe probe = volume_probe(0, 0);
        if (together(!is_done)) {
            probe = flight_advance(scene, &path, &walk);
            steps += probe_steps(scene, probe);
        }
        if (together(probe.entry)) {
            flight_apply(scene, &walk, medium_at(scene, &path, probe));
        }
        if (together(!is_done && (!probe.entry || flight_has_stopped(&walk.flight)))) {
            end_march(scene, state, slot, &walk);
            slot = NONE;
        }
    }
}

/* Takes a shadow ray on to the next stretch that lies in a volume with a shader, unless it ends
 * first. `hit` is the end of the stretch that it is in. */
INLINE bool shadow_find_march(const KernelScene *scene, Path *shadow, Hit *hit, bool has_marched)
{
    bool marches = false;
    bool traces = true;
    for (; traces; has_marched = false) {
        if (!has_marched) {
            shadow_leave_open_volumes(scene, shadow, *hit);
            marches = volumes_need_shaders(scene, shadow->volumes);
            if (!marches) {
                shadow->throughput *= constant_transmittance(scene, shadow, hit->t);
            }
        }
        traces = !marches && hit->primitive != NONE && !is_zero3(shadow->throughput);
        if (traces && !shadow_through_surface(scene, shadow, *hit)) {
            shadow->throughput = splat3(0);
            traces = false;
        }
        if (traces) {
            *hit = trace_closest(scene, &shadow->ray);
        }
    }
    return marches;
}

/* Takes each ray that waits for shade_shadow through all that lies before its light. */
KERNEL void stage_volume_shadow(PATH_PARAMETERS)
{
    OPEN_STAGE;
    uint slot = NONE;
    uint steps = 0;
    bool is_done = false;
    bool is_marching = false;
    Path shadow;
    Hit hit;
    Transmittance walk;
    while (count_lanes(!is_done)) {
        const bool is_new = slot == NONE;
        if (is_new && !is_done) {
            slot = take_slot(state, &launch, QUEUE_SHADE_SHADOW, &counters->next_volume_shadow,
                             &steps);
            is_done = slot == NONE;
            if (!is_done) {
                shadow = load_shadow(scene, state, slot);
                hit = load_hit(state, slot);
            }
        }
        bool ends = false;
        if (together(!is_done && !is_marching)) {
            const uint before = shadow.step;
            is_marching = shadow_find_march(scene, &shadow, &hit, !is_new);
            steps += 1 + (shadow.step - before) * RAY_STEPS;
            ends = !is_marching;
            walk = transmittance_begin(scene, &shadow, hit.t);
        }
        VolumeProbe probe = volume_probe(0, 0);
        if (together(is_marching)) {
            probe = transmittance_advance(scene, &shadow, &walk);
            steps += probe_steps(scene, probe);
        }
        if (together(probe.entry)) {
            transmittance_apply(&walk, medium_at(scene, &shadow, probe));
        }
        if (together(is_marching && (!probe.entry || !transmittance_survives(&walk)))) {
            shadow.throughput *= transmittance_result(&walk);
            ends = hit.primitive == NONE || is_zero3(shadow.throughput);
            is_marching = false;
        }
        if (ends) {
            PATH_RECORD(state, slot, THROUGHPUT) = record_of(shadow.throughput, shadow.light);
            slot = NONE;
        }
    }
}
