/* The stages of light.cl as one kernel, for a scene whose interpreter is large. Drivers
 * assemble a function again for each kernel that calls it. */
#include "kernel/opencl/light_stages.h"

KERNEL void stage_any_shading(PATH_PARAMETERS)
{
    OPEN_STAGE;
    if (HAS(scene, FEATURE_LAMPS) && launch.stage == STAGE_lamps) {
        lamps_stage(scene, state);
    } else if (HAS(scene, FEATURE_LAMPS) && HAS(scene, FEATURE_VOLUME_SHADERS) &&
               launch.stage == STAGE_volume_lamps) {
        volume_lamps_stage(scene, state, &launch);
    } else if (launch.stage == STAGE_miss) {
        miss_stage(scene, state);
    } else if (launch.stage == STAGE_shade_shadow) {
        shade_shadow_stage(scene, state, &launch);
    }
}
