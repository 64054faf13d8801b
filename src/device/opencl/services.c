/* The kernels besides path tracing: shader evaluation and film conversion. */
#include "device/opencl/batch.h"
#include "device/opencl/state.h"

enum { QUERIES_PER_UNIT = 8 * 1024, PIXELS_PER_UNIT = 64 * 1024 };

bool opencl_evaluate(OpenclDevice *device, const CompiledScene *compiled,
                     const ShaderQuery *queries, size_t count, float *results, Error *error)
{
    CommandQueue *queue = &device->queue;
    ProgramSet set = {0};
    const OpenclProgram *program = program_named(&set, "query");
    OpenclKernel kernel = {0};
    uint32_t length = 0;
    const KernelBatch batch = {.count = count,
                               .inputs = {queries},
                               .input_sizes = {sizeof *queries},
                               .output = results,
                               .output_size = 3 * sizeof *results,
                               .items_per_unit = QUERIES_PER_UNIT,
                               .value = &length,
                               .value_size = sizeof length};
    const bool ok = opencl_prepare(device, compiled, &set, error) &&
                    kernel_create(queue, &kernel, program->handle, "run_queries",
                                  default_group(&device->hardware), error) &&
                    opencl_upload(device, compiled, error) &&
                    kernel_bind(&kernel, device->scene.buffers, device->scene.count, error) &&
                    batch_run(queue, &kernel, &batch, device->limits, error);
    kernel_release(queue, &kernel);
    programs_release(queue, &set);
    return ok;
}

bool opencl_convert(OpenclDevice *device, Conversion conversion, const int64_t *sums,
                    const uint32_t *samples, void *pixels, Error *error)
{
    CommandQueue *queue = &device->queue;
    ProgramSet set = {0};
    const OpenclProgram *program = program_named(&set, "film");
    OpenclKernel kernel = {0};
    DeviceStats uncounted = {0}; /* The statistics are the render's, and may be being read. */
    const KernelBatch batch = {.count = conversion.count,
                               .inputs = {sums, samples},
                               .input_sizes = {conversion.stride * sizeof *sums, sizeof *samples},
                               .output = pixels,
                               .output_size = conversion.to_halves ? 8 : 4,
                               .items_per_unit = PIXELS_PER_UNIT,
                               .value = &conversion,
                               .value_size = sizeof conversion};
    const bool ok = programs_build(queue, &device->builders, &set, &(Variant){0}, &device->tuning,
                                   &uncounted, error) &&
                    kernel_create(queue, &kernel, program->handle,
                                  conversion.to_halves ? "convert_to_halves" : "convert_to_bytes",
                                  default_group(&device->hardware), error) &&
                    batch_run(queue, &kernel, &batch, device->limits, error);
    kernel_release(queue, &kernel);
    programs_release(queue, &set);
    return ok;
}
