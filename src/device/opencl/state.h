/* An OpenCL device, as the files that implement its functions share it. */
#ifndef CLEAVE_DEVICE_OPENCL_STATE_H
#define CLEAVE_DEVICE_OPENCL_STATE_H

#include "device/opencl/scheduler.h"
#include "device/opencl/upload.h"

#include <pthread.h>

typedef struct OpenclDevice {
    Device base;
    Hardware hardware;
    DeviceOptions options;
    Tuning tuning;
    MemoryLimits limits;
    bool wants_split; /* Else the megakernel is used wherever a watchdog allows. */
    const SchedulerFunctions *method;
    Variant variant;

    pthread_t opener; /* Opens the queue, and owns it and `failure` while `opening`. */
    pthread_t
        previous_thread; /* The opener that it must wait for first, if `has_previous_thread`. */
    bool opening, has_previous_thread;
    CommandQueue queue;
    BuilderPool builders;
    Requirements expected; /* The opener may go on to build these programs, counted in `early`. */
    DeviceStats early;
    Error failure; /* The first that lost work. Every later call repeats it. */

    /* The scene in force. */
    bool loaded;
    SceneBuffers scene;
    Scheduler scheduler;
    size_t tile_cache_bytes, tile_table_bytes; /* All of it, and the part that starts as zeros. */
    OpenclKernel emptying;                     /* Only with a tile cache. */
    PixelSums sums;
    DeviceBuffer pinned_film; /* If there was room. */
    int64_t *film_copy;       /* In `pinned_film`, or else ordinary memory. */
    bool film_used;
} OpenclDevice;

/* These wait for the queue, and repeat an earlier failure. */
bool opencl_is_working(OpenclDevice *device, Error *error);
bool opencl_is_loaded(OpenclDevice *device, Error *error);

/* As in DeviceFunctions. */
bool opencl_begin_tile(Device *base, Tile tile, const uint32_t *pixels, size_t pixel_count,
                       Error *error);
bool opencl_submit(Device *base, Work work, Error *error);
bool opencl_collect(Device *base, HostSums host, Error *error);
bool opencl_copy_tiles(Device *base, size_t offset, void *data, size_t bytes, bool to_device,
                       Error *error);
bool opencl_finish(Device *base, Error *error);
bool opencl_change_pixels(Device *base, const uint32_t *pixels, size_t pixel_count, bool empties,
                          Error *error);

/* Measures a scene, and builds the programs in `set` for it. */
bool opencl_prepare(OpenclDevice *device, const CompiledScene *compiled, ProgramSet *set,
                    Error *error);

/* Follows a prepare. */
bool opencl_upload(OpenclDevice *device, const CompiledScene *compiled, Error *error);

/* Leaves the programs for `expected` in the context. A failure is left for the load to meet. */
void opencl_build_early(OpenclDevice *device);

/* These need the queue open and no scene in force. */
bool opencl_load_scene(OpenclDevice *device, const CompiledScene *compiled, Error *error);
bool opencl_evaluate(OpenclDevice *device, const CompiledScene *compiled,
                     const ShaderQuery *queries, size_t count, float *results, Error *error);

/* This one leaves the scene in force as it is. */
bool opencl_convert(OpenclDevice *device, Conversion conversion, const int64_t *sums,
                    const uint32_t *samples, void *pixels, Error *error);

/* The first follows a load. The second empties the sums of the first pixels in the list. */
bool opencl_prepare_emptying(OpenclDevice *device, Error *error);
bool opencl_empty_pixels(OpenclDevice *device, size_t count, Error *error);

/* Ends the scene in force, or as much of one as was loaded. Its arrays stay, for the next. */
void opencl_unload(OpenclDevice *device);

#endif
