/* The kernel of the node stage for materials with Ambient Occlusion, Bevel or Raycast nodes. */
#include "kernel/opencl/node_stage.h"

KERNEL void stage_ray_nodes(PATH_PARAMETERS)
{
    OPEN_STAGE;
    node_stage(scene, state, counters->queued[QUEUE_NODES], counters->ray_node_hits);
}
