/* The second half of the surface stage for basic materials, after closures.cl. */
#define LOBES_IN_POOL
#include "kernel/opencl/surface_stage.h"

KERNEL void stage_scatter(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local GroupClaims claims;
    surface_stage(scene, state, QUEUE_SURFACE + SURFACE_BASIC, &claims);
}
