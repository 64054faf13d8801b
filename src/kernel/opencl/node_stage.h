/* The split kernel's stages that make the values of costly materials, ahead of the surface stage.
 * They hold no closure and no light, so many threads fit, and neighbours run one shader. */
#ifndef CLEAVE_KERNEL_OPENCL_NODE_STAGE_H
#define CLEAVE_KERNEL_OPENCL_NODE_STAGE_H

#include "kernel/opencl/state.h"
#include "kernel/shader/interpreter.h"

/* For `count` hits of the queue, from `first` on. */
INLINE void node_stage(const KernelScene *scene, SplitState state, uint first, uint count)
{
    FOR_EACH (index, count) {
        const uint slot = queue_slots(state, QUEUE_NODES)[first + index];
        const Path path = load_path(scene, state, slot);
        ShadePoint point = point_from_hit(scene, &path.ray, load_hit(state, slot));
        point_set_path(scene, &path, &point);
        shader_run_nodes(scene, &point, slot_node_values(state, slot));
    }
}

#endif
