/* The split kernel's stages that run shaders only for emission and transparency. */
#ifndef CLEAVE_KERNEL_OPENCL_LIGHT_STAGES_H
#define CLEAVE_KERNEL_OPENCL_LIGHT_STAGES_H

#include "kernel/integrator/passes.h"
#include "kernel/integrator/shadow.h"
#include "kernel/opencl/state.h"

INLINE void lamps_stage(const KernelScene *scene, SplitState state)
{
    FOR_EACH (slot, scene->params->lights.lamps_seen_by ? state.counters->paths[state.bank] : 0) {
        const Path path = load_path(scene, state, slot);
        integrate_lamps(scene, &path, load_hit(state, slot).t);
    }
}

INLINE void miss_stage(const KernelScene *scene, SplitState state)
{
    FOR_EACH (index, state.counters->queued[QUEUE_MISS]) {
        const Path path = load_path(scene, state, queue_slots(state, QUEUE_MISS)[index]);
        integrate_background(scene, &path);
        passes_at_world(scene, &path);
    }
}

INLINE void shade_shadow_stage(const KernelScene *scene, SplitState state)
{
    FOR_EACH (index, state.counters->queued[QUEUE_SHADE_SHADOW]) {
        const uint slot = queue_slots(state, QUEUE_SHADE_SHADOW)[index];
        Path shadow = load_shadow(scene, state, slot);
        if (!HAS(scene, FEATURE_VOLUME_SHADERS)) {
            shade_shadow(scene, &shadow,
                         HAS(scene, FEATURE_TRANSPARENT_SHADOWS) ? load_hit(state, slot)
                                                                 : hit_miss(shadow.ray.t_max));
        } else if (!is_zero3(shadow.throughput)) { /* The volume_shadow stage has done the rest. */
            shadow_reach_light(scene, &shadow);
        }
    }
}

#endif
