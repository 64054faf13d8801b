/* The kernels besides path tracing: shader evaluation, and those on the film. */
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

static bool create_film_kernel(OpenclDevice *device, OpenclKernel *kernel, const char *name,
                               Error *error)
{
    CommandQueue *queue = &device->queue;
    ProgramSet set = {0};
    const OpenclProgram *program = program_named(&set, "film");
    DeviceStats uncounted = {0}; /* The statistics are the render's, and may be being read. */
    const bool ok = programs_build(queue, &device->builders, &set, &(Variant){0}, &device->tuning,
                                   &uncounted, error) &&
                    kernel_create(queue, kernel, program->handle, name,
                                  default_group(&device->hardware), error);
    programs_release(queue, &set);
    return ok;
}

bool opencl_convert(OpenclDevice *device, Conversion conversion, const int64_t *sums,
                    const uint32_t *samples, void *pixels, Error *error)
{
    OpenclKernel kernel = {0};
    const KernelBatch batch = {.count = conversion.count,
                               .inputs = {sums, samples},
                               .input_sizes = {conversion.stride * sizeof *sums, sizeof *samples},
                               .output = pixels,
                               .output_size = conversion.to_halves ? 8 : 4,
                               .items_per_unit = PIXELS_PER_UNIT,
                               .value = &conversion,
                               .value_size = sizeof conversion};
    const char *name = conversion.to_halves ? "convert_to_halves" : "convert_to_bytes";
    const bool ok = create_film_kernel(device, &kernel, name, error) &&
                    batch_run(&device->queue, &kernel, &batch, device->limits, error);
    kernel_release(&device->queue, &kernel);
    return ok;
}

bool opencl_prepare_emptying(OpenclDevice *device, Error *error)
{
    return create_film_kernel(device, &device->emptying, "empty_pixels", error) &&
           kernel_bind(&device->emptying, device->scheduler.buffers, BUFFER_PIXELS + 1, error);
}

bool opencl_empty_pixels(OpenclDevice *device, size_t count, Error *error)
{
    const ListedSums listed = {device->scheduler.launch.tile, (uint32_t)count, device->sums.count};
    return kernel_launch(&device->queue, &device->emptying, MIN(count, LARGEST_CPU_LAUNCH), &listed,
                         sizeof listed, NULL, error);
}
