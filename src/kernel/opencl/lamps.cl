/* The kernels of the stages that run only the shaders of lamps and the world. */
#include "kernel/opencl/light_stages.h"

KERNEL void stage_lamps(PATH_PARAMETERS)
{
    OPEN_STAGE;
    lamps_stage(scene, state);
}

KERNEL void stage_volume_lamps(PATH_PARAMETERS)
{
    OPEN_STAGE;
    if (HAS(scene, FEATURE_LAMPS) && HAS(scene, FEATURE_VOLUME_SHADERS)) {
        volume_lamps_stage(scene, state, &launch);
    }
}

KERNEL void stage_miss(PATH_PARAMETERS)
{
    OPEN_STAGE;
    miss_stage(scene, state);
}
