/* The kernel of the node stage, for materials that trace no rays. */
#include "kernel/opencl/node_stage.h"

KERNEL void stage_nodes(PATH_PARAMETERS)
{
    OPEN_STAGE;
    node_stage(scene, state, 0, counters->queued[QUEUE_NODES]);
}
