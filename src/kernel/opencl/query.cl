/* Shaders for the host: the world's sampling map, displacement, and majorants. */
#include "kernel/integrator/query.h"
#include "kernel/opencl/arguments.h"

KERNEL void run_queries(SCENE_PARAMETERS, GLOBAL const ShaderQuery *queries, GLOBAL float *results,
                        uint count)
{
    const KernelScene scene = {SCENE_VALUES 0, {0, 0, 0, 0}, 0};
    const size_t index = get_global_id(0);
    if (index < count) {
        vstore3(evaluate_query(&scene, queries[index]), index, results);
    }
}
