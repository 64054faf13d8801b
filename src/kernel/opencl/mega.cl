/* The megakernel: a whole path a work-item. */
#include "kernel/integrator/loop.h"
#include "kernel/opencl/arguments.h"

KERNEL void trace_paths(PATH_PARAMETERS)
{
    OPEN_SCENE;
    const uint index = launch.first_item + (uint)get_global_id(0);
    if (get_global_id(0) < launch.capacity &&
        index < launch.work.pixel_count * launch.work.sample_count) {
        const WorkItem item = work_item(launch, pixels, index);
        trace_path(scene, item.pixel, item.sample);
    }
}
