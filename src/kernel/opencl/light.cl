/* The kernels of the stages that run only emission and opacity programs. */
#include "kernel/opencl/light_stages.h"

__kernel void stage_lamps(PATH_PARAMETERS)
{
    OPEN_STAGE;
    lamps_stage(scene, state);
}

__kernel void stage_miss(PATH_PARAMETERS)
{
    OPEN_STAGE;
    miss_stage(scene, state);
}

__kernel void stage_shade_shadow(PATH_PARAMETERS)
{
    OPEN_STAGE;
    shade_shadow_stage(scene, state);
}
