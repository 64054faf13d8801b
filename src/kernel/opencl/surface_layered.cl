/* The kernel of the surface stage for materials with coat, sheen, anisotropy or subsurface
 * scattering. */
#include "kernel/opencl/surface_stage.h"

KERNEL void stage_surface_layered(PATH_PARAMETERS)
{
    OPEN_STAGE;
    __local GroupClaims claims;
    surface_stage(scene, state, QUEUE_SURFACE + SURFACE_LAYERED, &claims);
}
