/* The split kernel's stages before and after a flight through volumes. In constant volumes the
 * first does the whole flight. */
#include "kernel/integrator/majorant_pass.h"
#include "kernel/integrator/volume_scatter.h"
#include "kernel/opencl/claims.h"
#include "kernel/opencl/volume_state.h"

enum { NEXT_NOTHING, NEXT_MARCH, NEXT_EVENTS };

/* Gives the NEXT_ volume stage that the path needs. */
INLINE uint begin_flight(const KernelScene *scene, SplitState state, uint slot)
{
    if (!HAS(scene, FEATURE_CAMERA_VOLUMES | FEATURE_VOLUME_SETS) && !film_has_majorant(scene) &&
        !PATH_RECORD(state, slot, VOLUMES).x) {
        return NEXT_NOTHING;
    }
    Path path = load_path(scene, state, slot);
    const Hit hit = load_hit(state, slot);
    majorant_pass_at_hit(scene, &path, hit);
    const VolumeStack before = path.volumes;
    const bool flies = volumes_begin(scene, &path, hit);
    if (path.volumes.low != before.low || HAS(scene, FEATURE_VOLUME_SETS)) {
        PATH_RECORD(state, slot, VOLUMES) = as_uint4((ulong2)(path.volumes.low, path.volumes.high));
    }
    if (!flies) {
        return NEXT_NOTHING;
    }
    if (volumes_need_shaders(scene, path.volumes)) {
        store_light_plan(scene, state, slot, plan_light(scene, &path, hit.t));
        return NEXT_MARCH;
    }
    const VolumeEvents events = cross_constant_volumes(scene, &path, hit.t);
    store_flight(scene, state, slot, path.throughput, &events);
    return has_volume_events(scene, &events) ? NEXT_EVENTS : NEXT_NOTHING;
}

KERNEL void stage_volume(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local GroupClaims claims;
    claims_begin(&claims);
    const uint count = counters->paths[state.bank];
    for (uint first = (uint)(get_group_id(0) * get_local_size(0)); first < count;
         first += (uint)get_global_size(0)) {
        const uint slot = first + (uint)get_local_id(0);
        const uint next = slot < count ? begin_flight(scene, state, slot) : NEXT_NOTHING;
        if (FEATURES & (FEATURE_VOLUME_SHADERS | FEATURE_VOLUME_SCATTER)) {
            const uint2 places =
                claim_places(&claims, next == NEXT_MARCH, &counters->queued[QUEUE_VOLUME],
                             next == NEXT_EVENTS, &counters->volume_events);
            if (next == NEXT_MARCH) {
                queue_slots(state, QUEUE_VOLUME)[places.x] = slot;
            } else if (next == NEXT_EVENTS) {
                volume_event_slots(state)[places.y] = slot;
            }
        }
    }
}

/* Gives VOLUME_ flags. A shadow ray is left in the spare slot. */
INLINE uint shade_events(const KernelScene *scene, SplitState state, uint slot, Path *path)
{
    *path = load_path(scene, state, slot);
    const float end = load_hit(state, slot).t;
    Path shadow;
    const uint outcome =
        shade_volume_events(scene, path, end, load_volume_events(scene, state, slot, path),
                            load_light_plan(scene, state, slot, path, end), &shadow);
    if (outcome & VOLUME_CASTS_SHADOW) {
        store_path(scene, state, spare_slot(state, slot), &shadow);
        store_shadow(scene, state, spare_slot(state, slot), &shadow);
    }
    return outcome;
}

KERNEL void stage_volume_scatter(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local GroupClaims claims;
    claims_begin(&claims);
    const uint count = FEATURES & FEATURE_VOLUME_SCATTER ? counters->volume_events : 0;
    for (uint first = (uint)(get_group_id(0) * get_local_size(0)); first < count;
         first += (uint)get_global_size(0)) {
        const uint index = first + (uint)get_local_id(0);
        const uint slot = index < count ? volume_event_slots(state)[index] : NONE;
        Path path;
        const uint outcome = slot != NONE ? shade_events(scene, state, slot, &path) : 0;
        const uint2 places =
            claim_places(&claims, outcome & VOLUME_SCATTERS, &counters->paths[state.bank ^ 1],
                         outcome & VOLUME_CASTS_SHADOW, &counters->queued[QUEUE_SHADOW]);
        if (outcome & VOLUME_SCATTERS) {
            store_path_in_next_bank(scene, state, places.x, &path);
        }
        if (outcome & VOLUME_CASTS_SHADOW) {
            queue_slots(state, QUEUE_SHADOW)[places.y] = spare_slot(state, slot);
        }
    }
}
