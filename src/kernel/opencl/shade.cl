/* The stages that run shaders, as one kernel, for a scene whose interpreter is large. Drivers
 * assemble a function again for each kernel that calls it. */
#include "kernel/opencl/light_stages.h"
#include "kernel/opencl/surface_stage.h"

__kernel void stage_any_shading(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local GroupAllocation allocation;
    if (HAS(scene, FEATURE_LAMPS) && launch.stage == STAGE_lamps) {
        lamps_stage(scene, state);
    } else if (launch.stage == STAGE_miss) {
        miss_stage(scene, state);
    } else if (launch.stage == STAGE_shade_shadow) {
        shade_shadow_stage(scene, state);
    }
    /* Outside the choice, so that every work-item plainly reaches its barriers. */
    if (SHADES_SURFACES) {
        surface_stage(scene, state,
                      launch.stage == STAGE_surface ? counters->queued[QUEUE_SURFACE] : 0,
                      &allocation);
    }
}
