/* The kernel of the surface stage. */
#include "kernel/opencl/surface_stage.h"

__kernel void stage_surface(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local GroupAllocation allocation;
    surface_stage(scene, state, counters->queued[QUEUE_SURFACE], &allocation);
}
