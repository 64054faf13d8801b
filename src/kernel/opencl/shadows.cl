/* The kernel of the stage that runs shaders for shadow rays. */
#include "kernel/opencl/light_stages.h"

KERNEL void stage_shade_shadow(PATH_PARAMETERS)
{
    OPEN_STAGE;
    shade_shadow_stage(scene, state, &launch);
}
