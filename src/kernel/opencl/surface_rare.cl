/* The kernel of the surface stage for hair, thin films and the other rare closures. */
#include "kernel/opencl/surface_stage.h"

KERNEL void stage_surface_rare(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local GroupClaims claims;
    surface_stage(scene, state, QUEUE_SURFACE + SURFACE_RARE, &claims);
}
