/* The kernels of the stages that run only emission and opacity programs. */
#include "kernel/opencl/light_stages.h"

KERNEL void stage_lamps(PATH_PARAMETERS)
{
    OPEN_STAGE;
    lamps_stage(scene, state);
}

KERNEL void stage_miss(PATH_PARAMETERS)
{
    OPEN_STAGE;
    miss_stage(scene, state);
}

KERNEL void stage_shade_shadow(PATH_PARAMETERS)
{
    OPEN_STAGE;
    shade_shadow_stage(scene, state, &launch);
}
