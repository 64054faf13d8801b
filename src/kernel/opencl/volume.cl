/* The kernel of the volume stage. */
#include "kernel/opencl/volume_stage.h"

__kernel void stage_volume(PATH_PARAMETERS)
{
    OPEN_STAGE;
    volume_stage(scene, state);
}
