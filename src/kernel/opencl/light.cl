/* The split kernel's stages that run shaders only for emission and transparency. */
#include "kernel/integrator/passes.h"
#include "kernel/integrator/shadow.h"
#include "kernel/opencl/state.h"

__kernel void stage_lamps(PATH_PARAMETERS)
{
    OPEN_STAGE;
    FOR_EACH (slot, params->lights.lamps_seen_by ? counters->paths[launch.bank] : 0) {
        const Path path = load_path(scene, state, slot);
        gather_lamps(scene, &path, load_hit(state, slot).t);
    }
}

__kernel void stage_miss(PATH_PARAMETERS)
{
    OPEN_STAGE;
    FOR_EACH (index, counters->queued[QUEUE_MISS]) {
        const Path path = load_path(scene, state, queue_slots(state, QUEUE_MISS)[index]);
        gather_distant(scene, &path);
        passes_at_world(scene, &path);
    }
}

__kernel void stage_shade_shadow(PATH_PARAMETERS)
{
    OPEN_STAGE;
    FOR_EACH (index, counters->queued[QUEUE_SHADE_SHADOW]) {
        const uint slot = queue_slots(state, QUEUE_SHADE_SHADOW)[index];
        Path shadow = load_shadow(scene, state, slot);
        shade_shadow(scene, &shadow,
                     HAS(scene, FEATURE_SEE_THROUGH) ? load_hit(state, slot)
                                                     : hit_nothing(shadow.ray.t_max));
    }
}
