/* Runs shaders away from any path. */
#include "device/opencl/batch.h"
#include "device/opencl/state.h"

bool opencl_evaluate(OpenclDevice *device, const CompiledScene *compiled,
                     const ShaderQuery *queries, size_t count, float *results, Error *error)
{
    Queue *queue = &device->queue;
    ProgramSet set = {0};
    const Program *program = program_named(&set, "query");
    Kernel kernel = {0};
    uint32_t length = 0;
    const Batch batch = {queries, results, sizeof *queries, 3 * sizeof *results,
                         count,   &length, sizeof length};
    const bool ok = opencl_prepare(device, compiled, &set, error) &&
                    kernel_create(queue, &kernel, program->handle, "run_queries",
                                  default_group(&device->hardware), error) &&
                    scene_buffers_upload(queue, &device->scene, compiled, error) &&
                    kernel_bind(&kernel, device->scene.buffers, device->scene.count, error) &&
                    batch_run(queue, &kernel, &batch, device->limits, error);
    kernel_release(queue, &kernel);
    programs_release(queue, &set);
    scene_buffers_release(queue, &device->scene);
    return ok;
}
