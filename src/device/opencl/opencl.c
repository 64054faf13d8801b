/* The Device interface on OpenCL: tiles, submitting work and collecting the film. */
#include "device/opencl/opencl.h"

#include "base/clock.h"
#include "base/machine.h"
#include "device/opencl/state.h"

#include <stdio.h>
#include <string.h>

static void *open_queue(void *argument)
{
    OpenclDevice *device = argument;
    if (!queue_open(&device->queue, &device->hardware, device->options.profile, device->options.log,
                    &device->failure)) {
        error_prefix(&device->failure, "%s: ", device->hardware.name);
    }
    return NULL;
}

static void *build_early(void *argument)
{
    OpenclDevice *device = argument;
    if (device->has_previous_thread) {
        pthread_join(device->previous_thread, NULL);
    }
    if (!device->failure.status) {
        opencl_build_early(device);
    }
    return NULL;
}

/* Only once: later scenes seldom need other programs, and the caller must never wait here. */
static void expect(Device *base, const Requirements *needs)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (device->expected.lobes) {
        return;
    }
    pthread_t builder;
    device->expected = *needs;
    device->previous_thread = device->opener;
    device->has_previous_thread = device->opening;
    if (!thread_start(&builder, build_early, device)) {
        device->opener = builder;
        device->opening = true;
    }
}

/* What was built early is not also counted as fetched. */
static void count_early_builds(OpenclDevice *device, double waited)
{
    DeviceStats *stats = &device->base.stats;
    const DeviceStats *early = &device->early;
    stats->compile_seconds += early->compile_seconds;
    stats->early_seconds += fmax(early->compile_seconds - waited, 0);
    stats->programs_built += early->programs_built;
    stats->programs_cached -= MIN(stats->programs_cached, early->programs_built);
    device->early = (DeviceStats){0};
}

/* Waits for the queue, and repeats an earlier failure. */
static bool is_working(OpenclDevice *device, Error *error)
{
    if (device->opening) {
        pthread_join(device->opener, NULL);
        device->opening = false;
    }
    return !device->failure.status ||
           FAIL(error, device->failure.status, "%s", device->failure.message);
}

static bool is_loaded(OpenclDevice *device, Error *error)
{
    return is_working(device, error) &&
           (device->loaded || FAIL(error, CLEAVE_ERROR_ARGUMENT, "the device has no scene"));
}

/* After `failure`, nobody knows which paths reached the film, so the device is given up. */
static bool give_up(OpenclDevice *device, Error *error)
{
    device->failure.status = CLEAVE_ERROR_DEVICE;
    error_prefix(&device->failure, "%s: ", device->hardware.name);
    return is_working(device, error);
}

/* Ends a call that loses no work if it fails, so that the device may be tried again. */
static bool conclude(OpenclDevice *device, bool ok, Error *error)
{
    device->base.stats.peak_bytes = device->queue.peak_bytes;
    if (!ok) {
        error_prefix(error, "%s: ", device->hardware.name);
    }
    return ok;
}

static bool load(Device *base, const CompiledScene *compiled, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    const double start = clock_seconds();
    if (!is_working(device, error)) {
        return false;
    }
    const double waited = clock_seconds() - start;
    opencl_unload(device);
    const bool ok = opencl_load_scene(device, compiled, error);
    count_early_builds(device, waited);
    if (!ok) {
        opencl_unload(device);
        scene_buffers_release(&device->queue, &device->scene);
    }
    return conclude(device, ok, error);
}

static bool refresh(Device *base, const CompiledScene *compiled, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    base->stats.uploaded_bytes += sizeof(Params);
    return is_loaded(device, error) &&
           conclude(device,
                    buffer_write(&device->queue, &device->scene.buffers[0], &compiled->params,
                                 sizeof(Params), error),
                    error);
}

static bool evaluate(Device *base, const CompiledScene *compiled, const ShaderQuery *queries,
                     size_t count, float *results, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!is_working(device, error)) {
        return false;
    }
    opencl_unload(device);
    return conclude(device, opencl_evaluate(device, compiled, queries, count, results, error),
                    error);
}

static bool convert(Device *base, Conversion conversion, const int64_t *sums,
                    const uint32_t *samples, void *pixels, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    return is_working(device, error) &&
           opencl_convert(device, conversion, sums, samples, pixels, error);
}

static size_t tile_bytes(const OpenclDevice *device)
{
    const Tile *tile = &device->scheduler.launch.tile;
    return (size_t)tile->width * tile->height * device->sums.count * sizeof(int64_t);
}

static bool empty_film(OpenclDevice *device, Error *error)
{
    device->film_used = false;
    return buffer_zero(&device->queue, &device->scheduler.buffers[BUFFER_FILM], 0,
                       tile_bytes(device), error);
}

static bool begin_tile(Device *base, Tile tile, const uint32_t *pixels, size_t pixel_count,
                       Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!is_loaded(device, error)) {
        return false;
    }
    const size_t listed = pixels ? pixel_count : 0;
    if (MAX((size_t)tile.width * tile.height, listed) > base->max_tile_pixels) {
        return FAIL(error, CLEAVE_ERROR_MEMORY, "%s: a tile of %u x %u pixels does not fit",
                    device->hardware.name, tile.width, tile.height);
    }
    Scheduler *scheduler = &device->scheduler;
    Error *failure = &device->failure;
    if (device->film_used &&
        !(device->method->drain(scheduler, failure) && empty_film(device, failure))) {
        return give_up(device, error);
    }
    scheduler->launch.tile = tile;
    scheduler->launch.has_pixel_list = pixels != NULL;
    return buffer_write(&device->queue, &scheduler->buffers[BUFFER_PIXELS], pixels,
                        listed * sizeof *pixels, failure) ||
           give_up(device, error);
}

static bool submit(Device *base, Work work, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!is_loaded(device, error)) {
        return false;
    }
    const Tile *tile = &device->scheduler.launch.tile;
    if ((uint64_t)work.first_pixel + work.pixel_count > (uint64_t)tile->width * tile->height) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "the work lies outside the tile");
    }
    while (work.pixel_count && work.sample_count) {
        Work part = work;
        part.sample_count = MIN(work.sample_count, INT32_MAX / work.pixel_count);
        device->film_used = true;
        if (!device->method->submit(&device->scheduler, part, &device->failure)) {
            return give_up(device, error);
        }
        work.first_sample += part.sample_count;
        work.sample_count -= part.sample_count;
    }
    return true;
}

static bool collect(Device *base, HostSums host, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!is_loaded(device, error)) {
        return false;
    }
    if (!device->film_used) {
        return true;
    }
    Scheduler *scheduler = &device->scheduler;
    Error *failure = &device->failure;
    if (!device->method->drain(scheduler, failure) ||
        !buffer_read(&device->queue, &scheduler->buffers[BUFFER_FILM], device->film_copy,
                     tile_bytes(device), failure) ||
        !empty_film(device, failure) || !CL_CALL(failure, clFlush, device->queue.handle)) {
        return give_up(device, error);
    }
    device->base.stats.max_launch_steps = scheduler->max_spent;
    film_sums_add(host, device->film_copy, scheduler->launch.tile, device->sums,
                  device->options.threads);
    return true;
}

static bool copy_tiles(Device *base, size_t offset, void *data, size_t bytes, bool to_device,
                       Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!is_loaded(device, error)) {
        return false;
    }
    cl_mem cache = device->scheduler.buffers[BUFFER_TILE_CACHE].handle;
    cl_command_queue queue = device->queue.handle;
    Error *failure = &device->failure;
    base->stats.uploaded_bytes += to_device ? bytes : 0;
    const bool ok = to_device ? CL_CALL(failure, clEnqueueWriteBuffer, queue, cache, CL_TRUE,
                                        offset, bytes, data, 0, NULL, NULL)
                              : CL_CALL(failure, clEnqueueReadBuffer, queue, cache, CL_TRUE, offset,
                                        bytes, data, 0, NULL, NULL);
    return ok || give_up(device, error);
}

static void destroy(Device *base)
{
    OpenclDevice *device = (OpenclDevice *)base;
    is_working(device, NULL);
    opencl_unload(device);
    scene_buffers_release(&device->queue, &device->scene);
    builders_close(&device->builders);
    queue_close(&device->queue);
    memory_free(device);
}

static bool choose_rounding(bool interactive, Rounding *rounding, Error *error)
{
    const char *features = environment_text("CLEAVE_KERNEL_FEATURES");
    const bool for_edits = features ? !strcmp(features, "viewport") : interactive;
    *rounding = for_edits ? ROUND_FOR_EDITS : features ? ROUND_TO_ALL : ROUND_SLIGHTLY;
    return !features || for_edits || !strcmp(features, "all") ||
           FAIL(error, CLEAVE_ERROR_ARGUMENT,
                "CLEAVE_KERNEL_FEATURES can only be \"all\" or \"viewport\", not \"%s\"", features);
}

static bool configure(OpenclDevice *device, Error *error)
{
    const DeviceOptions *options = &device->options;
    if (!tuning_parse(environment_text("CLEAVE_TUNING"), &device->tuning, error) ||
        !choose_rounding(options->interactive, &device->variant.rounding, error)) {
        return false;
    }
    const bool split = options->kernel == CLEAVE_KERNEL_AUTOMATIC
                           ? device->hardware.type != CLEAVE_DEVICE_CPU
                           : options->kernel == CLEAVE_KERNEL_SPLIT;
    device->method = split ? &split_scheduler : &mega_scheduler;
    device->variant.force_inline = environment_flag("CLEAVE_KERNEL_INLINE");
    device->variant.array_of_structures = split && options->layout == CLEAVE_LAYOUT_AOS;
    device->limits = memory_limits(&device->hardware, options->memory_limit);
    device->limits.allocation =
        MIN(device->limits.allocation, tuning_get(&device->tuning, NULL, "allocation", UINT64_MAX));
    return true;
}

Device *opencl_device_create(const Hardware *hardware, const DeviceOptions *options, Error *error)
{
    static const DeviceFunctions functions = {.load = load,
                                              .begin_tile = begin_tile,
                                              .submit = submit,
                                              .collect = collect,
                                              .evaluate = evaluate,
                                              .convert = convert,
                                              .refresh = refresh,
                                              .expect = expect,
                                              .copy_tiles = copy_tiles,
                                              .destroy = destroy};
    OpenclDevice *device = NEW(OpenclDevice, 1, error);
    if (!device) {
        return NULL;
    }
    device->hardware = *hardware;
    device->options = *options;
    if (!configure(device, error)) {
        memory_free(device);
        return NULL;
    }
    device->base = (Device){.functions = &functions,
                            .builds_programs = true,
                            .paths_per_second = hardware_speed(hardware),
                            .memory_bytes = device->limits.total,
                            .largest_buffer = device->limits.allocation,
                            .host_threads = options->threads,
                            .stats.kernel = device->method->name};
    snprintf(device->base.stats.name, sizeof device->base.stats.name, "%s", hardware->name);
    builders_start_early(&device->builders, &device->hardware);
    device->opening = !thread_start(&device->opener, open_queue, device);
    if (!device->opening) {
        open_queue(device);
    }
    return &device->base;
}
