/* The Device interface on OpenCL: opening a device, and giving it a scene. */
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

bool opencl_is_working(OpenclDevice *device, Error *error)
{
    if (device->opening) {
        pthread_join(device->opener, NULL);
        device->opening = false;
    }
    return !device->failure.status ||
           FAIL(error, device->failure.status, "%s", device->failure.message);
}

bool opencl_is_loaded(OpenclDevice *device, Error *error)
{
    return opencl_is_working(device, error) &&
           (device->loaded || FAIL(error, CLEAVE_ERROR_ARGUMENT, "the device has no scene"));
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
    if (!opencl_is_working(device, error)) {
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
    return opencl_is_loaded(device, error) &&
           conclude(device,
                    buffer_write(&device->queue, &device->scene.buffers[0], &compiled->params,
                                 sizeof(Params), error),
                    error);
}

static bool evaluate(Device *base, const CompiledScene *compiled, const ShaderQuery *queries,
                     size_t count, float *results, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!opencl_is_working(device, error)) {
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
    return opencl_is_working(device, error) &&
           opencl_convert(device, conversion, sums, samples, pixels, error);
}

static void destroy(Device *base)
{
    OpenclDevice *device = (OpenclDevice *)base;
    opencl_is_working(device, NULL);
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
    device->wants_split = split;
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
                                              .begin_tile = opencl_begin_tile,
                                              .submit = opencl_submit,
                                              .collect = opencl_collect,
                                              .evaluate = evaluate,
                                              .convert = convert,
                                              .refresh = refresh,
                                              .expect = expect,
                                              .copy_tiles = opencl_copy_tiles,
                                              .finish = opencl_finish,
                                              .change_pixels = opencl_change_pixels,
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
