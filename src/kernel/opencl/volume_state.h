/* What the split kernel's volume stages hand to each other.
 *
 * A path in a scattering volume can cast two shadow rays in one iteration: one from the medium and
 * one from the surface behind. So in such a scene paths fill only half of a bank, and each has a
 * spare slot in the other half. That holds first the flight's plan and events, and then the
 * medium's shadow ray. */
#ifndef CLEAVE_KERNEL_OPENCL_VOLUME_STATE_H
#define CLEAVE_KERNEL_OPENCL_VOLUME_STATE_H

#include "kernel/integrator/volume.h"
#include "kernel/opencl/state.h"

INLINE uint spare_slot(SplitState state, uint slot)
{
    return slot + state.capacity / 2;
}

/* The paths that have events are listed in the spare half of QUEUE_VOLUME. */
INLINE GLOBAL uint *volume_event_slots(SplitState state)
{
    return queue_slots(state, QUEUE_VOLUME) + state.capacity / 2;
}

INLINE void store_light_plan(const KernelScene *scene, SplitState state, uint slot, LightPlan plan)
{
    if (HAS(scene, FEATURE_VOLUME_SCATTER) && HAS(scene, FEATURE_VOLUME_SHADERS) &&
        HAS(scene, FEATURE_LAMPS | FEATURE_MESH_LIGHTS)) {
        const Equiangular aim = plan.equiangular;
        PATH_RECORD(state, spare_slot(state, slot), SAMPLE) =
            as_uint4(vec4(aim.nearest, aim.height, aim.first_angle, aim.angles));
        PATH_RECORD(state, spare_slot(state, slot), SCATTER) = (uint4)as_uint(plan.lit_at);
    }
}

/* A plan that aims at no lamp is quicker to make again than to keep. */
INLINE LightPlan load_light_plan(const KernelScene *scene, SplitState state, uint slot,
                                 const Path *path, float end)
{
    LightPlan plan = {{0, 0, 0, 0}, LIT_LATER};
    if (!volumes_need_shaders(scene, path->volumes)) {
        return plan;
    }
    if (!HAS(scene, FEATURE_VOLUME_SCATTER) || !HAS(scene, FEATURE_LAMPS | FEATURE_MESH_LIGHTS)) {
        return plan_light_by_medium(scene, path);
    }
    const float4 aim = as_float4(PATH_RECORD(state, spare_slot(state, slot), SAMPLE));
    const Equiangular equiangular = {aim.x, aim.y, aim.z, aim.w};
    plan.equiangular = equiangular;
    plan.lit_at = as_float(PATH_RECORD(state, spare_slot(state, slot), SCATTER).x);
    return plan;
}

/* Leaves the path for the stages after the volumes, or takes it from them. */
INLINE void store_flight(const KernelScene *scene, SplitState state, uint slot, float3 throughput,
                         const VolumeEvents *events)
{
    if (events->is_crossed) {
        PATH_RECORD(state, slot, THROUGHPUT) =
            record_of(throughput, PATH_RECORD(state, slot, THROUGHPUT).w);
    } else {
        HIT_RECORD(state, slot, PRIMITIVE).x = HIT_CONSUMED;
    }
    if (!has_volume_events(scene, events)) {
        return;
    }
    const uint spare = spare_slot(state, slot);
    PATH_RECORD(state, spare, ORIGIN) =
        record_of(events->scatter.weight, as_uint(events->scatter.t));
    PATH_RECORD(state, spare, DIRECTION) = record_of(events->lit.weight, as_uint(events->lit.t));
    if (HAS(scene, FEATURE_VOLUME_SHADERS)) {
        PATH_RECORD(state, spare, SOURCE) =
            as_uint4(vec4(events->scatter.probe, events->lit.probe, events->lit_extinction, 0));
    }
}

INLINE VolumeEvents load_volume_events(const KernelScene *scene, SplitState state, uint slot,
                                       const Path *path)
{
    const uint spare = spare_slot(state, slot);
    const float4 scatter = as_float4(PATH_RECORD(state, spare, ORIGIN));
    const float4 lit = as_float4(PATH_RECORD(state, spare, DIRECTION));
    const float4 rest = HAS(scene, FEATURE_VOLUME_SHADERS)
                            ? as_float4(PATH_RECORD(state, spare, SOURCE))
                            : vec4(-1, -1, lit_extinction(constant_medium(scene, path)), 0);
    const VolumeEvents events = {
        {scatter.xyz, scatter.w, rest.x}, {lit.xyz, lit.w, rest.y}, rest.z, false};
    return events;
}

#endif
