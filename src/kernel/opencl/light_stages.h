/* The split kernel's stages that run shaders only for emission and transparency. */
#ifndef CLEAVE_KERNEL_OPENCL_LIGHT_STAGES_H
#define CLEAVE_KERNEL_OPENCL_LIGHT_STAGES_H

#include "kernel/integrator/passes.h"
#include "kernel/integrator/shadow.h"
#include "kernel/opencl/state.h"

/* What a budget is charged for one march to a lamp, whose collisions are not counted. */
enum { LAMP_MARCH_STEPS = 100 * RAY_STEPS };

INLINE void lamps_stage(const KernelScene *scene, SplitState state)
{
    FOR_EACH (slot, scene->params->lights.lamps_seen_by ? state.counters->paths[state.bank] : 0) {
        Path path = load_path(scene, state, slot);
        if (!volumes_need_shaders(scene, path.volumes)) {
            integrate_lamps(scene, &path, load_hit(state, slot).t, false);
        }
    }
}

/* The paths that lamps_stage leaves. */
INLINE void volume_lamps_stage(const KernelScene *scene, SplitState state, const Launch *launch)
{
    const uint count = scene->params->lights.lamps_seen_by ? state.counters->paths[state.bank] : 0;
    uint steps = 0;
    for (uint slot = NONE;
         (slot = next_place(state.counters, launch, &state.counters->next_volume_lamps, slot, count,
                            &steps)) < count;) {
        Path path = load_path(scene, state, slot);
        if (volumes_need_shaders(scene, path.volumes)) {
            steps = integrate_lamps(scene, &path, load_hit(state, slot).t, true) * LAMP_MARCH_STEPS;
        }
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

/* With a budget, rays that may cross many surfaces are taken one by one. */
INLINE void shade_shadow_stage(const KernelScene *scene, SplitState state, const Launch *launch)
{
    const bool counts = HAS_BUDGET && HAS(scene, FEATURE_TRANSPARENT_SHADOWS) &&
                        !HAS(scene, FEATURE_VOLUME_SHADERS);
    uint steps = 0;
    for (uint index = (uint)get_global_id(0), count = state.counters->queued[QUEUE_SHADE_SHADOW];;
         index += (uint)get_global_size(0)) {
        if (counts) {
            index = take_place(state.counters, launch, &state.counters->next_shade_shadow, count,
                               &steps);
        }
        if (index >= count) {
            return;
        }
        const uint slot = queue_slots(state, QUEUE_SHADE_SHADOW)[index];
        Path shadow = load_shadow(scene, state, slot);
        const uint before = shadow.step;
        if (!HAS(scene, FEATURE_VOLUME_SHADERS)) {
            shade_shadow(scene, &shadow,
                         HAS(scene, FEATURE_TRANSPARENT_SHADOWS) ? load_hit(state, slot)
                                                                 : hit_miss(shadow.ray.t_max));
        } else if (!is_zero3(shadow.throughput)) { /* The volume_shadow stage has done the rest. */
            shadow_reach_light(scene, &shadow);
        }
        steps = (1 + shadow.step - before) * RAY_STEPS;
    }
}

#endif
