/* The kernel of the surface stage for basic materials. */
#include "kernel/opencl/surface_stage.h"

KERNEL void stage_surface(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local GroupClaims claims;
    surface_stage(scene, state, QUEUE_SURFACE + SURFACE_BASIC, &claims);
}
