/* Renders tiles on an OpenCL device: submitting work, and collecting the film. */
#include "device/opencl/state.h"

/* After `failure`, nobody knows which paths reached the film, so the device is given up. */
static bool give_up(OpenclDevice *device, Error *error)
{
    device->failure.status = CLEAVE_ERROR_DEVICE;
    error_prefix(&device->failure, "%s: ", device->hardware.name);
    return opencl_is_working(device, error);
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

static bool list_pixels(OpenclDevice *device, const uint32_t *pixels, size_t count, Error *error)
{
    device->scheduler.launch.has_pixel_list = pixels != NULL;
    return buffer_write(&device->queue, &device->scheduler.buffers[BUFFER_PIXELS], pixels,
                        pixels ? count * sizeof *pixels : 0, error);
}

bool opencl_begin_tile(Device *base, Tile tile, const uint32_t *pixels, size_t pixel_count,
                       Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!opencl_is_loaded(device, error)) {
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
    return list_pixels(device, pixels, listed, failure) || give_up(device, error);
}

bool opencl_change_pixels(Device *base, const uint32_t *pixels, size_t pixel_count, bool empties,
                          Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    Error *failure = &device->failure;
    return opencl_is_loaded(device, error) &&
           ((list_pixels(device, pixels, pixel_count, failure) &&
             (!empties || opencl_empty_pixels(device, pixel_count, failure))) ||
            give_up(device, error));
}

bool opencl_submit(Device *base, Work work, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!opencl_is_loaded(device, error)) {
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

bool opencl_finish(Device *base, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    return opencl_is_loaded(device, error) &&
           (device->method->drain(&device->scheduler, &device->failure) || give_up(device, error));
}

bool opencl_collect(Device *base, HostSums host, Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!opencl_is_loaded(device, error)) {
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

bool opencl_copy_tiles(Device *base, size_t offset, void *data, size_t bytes, bool to_device,
                       Error *error)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (!opencl_is_loaded(device, error)) {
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
