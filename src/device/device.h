/* The one interface to the CPU and to OpenCL devices. One thread uses a device at a time.
 *
 * After `load`, a device renders tile after tile: `begin_tile`, any number of `submit`s, and then
 * `collect`, after which it may be given more work on the same tile. */
#ifndef CLEAVE_DEVICE_DEVICE_H
#define CLEAVE_DEVICE_DEVICE_H

#include "base/log.h"
#include "compiled/scene.h"
#include "device/film_sums.h"
#include "kernel/data/conversion.h"
#include "kernel/data/query.h"

typedef struct DeviceOptions {
    int threads;           /* Of the CPU; 0 is every core. */
    int kernel;            /* cleave_kernel */
    int layout;            /* cleave_layout */
    uint64_t memory_limit; /* Bytes; 0 is what the device has. */
    bool interactive;      /* Round programs up, so that edits seldom rebuild them. */
    bool profile;
    const Log *log; /* Outlives the device. */
} DeviceOptions;

enum { MAX_PROFILED_STAGES = 32 };

typedef struct StageProfile {
    const char *name;
    double seconds;
    uint64_t launches;
    double fill; /* The mean share of the path pool that its queue held. */
    uint64_t paths;
} StageProfile;

typedef struct DeviceStats {
    char name[256];
    const char *kernel; /* "native", "split" or "mega". */
    double compile_seconds;
    double early_seconds; /* The part of those that passed before the load. */
    uint32_t programs_built, programs_cached;
    uint64_t peak_bytes;
    uint64_t uploaded_bytes;   /* Of scenes. */
    uint32_t max_launch_steps; /* Where launches have budgets. */
    StageProfile stages[MAX_PROFILED_STAGES];
    size_t stage_count;
} DeviceStats;

typedef struct Device Device;

typedef struct DeviceFunctions {
    /* Takes a scene, which stays unchanged until the next load, and builds programs for it.
     * Sets `max_tile_pixels`. */
    bool (*load)(Device *device, const CompiledScene *compiled, Error *error);

    /* Starts an empty film. `pixels`, as x | y << 16 in the picture, are those of the tile that
     * Work counts through; with NULL it counts through all, in the order of pixel_order.h.
     * The list stays valid until the next tile. On CLEAVE_ERROR_MEMORY `max_tile_pixels` has
     * shrunk, or is 0, and the caller may try a smaller tile. */
    bool (*begin_tile)(Device *device, Tile tile, const uint32_t *pixels, size_t pixel_count,
                       Error *error);

    /* Returns once every path of `work` has started; some may still be in flight. The caller
     * keeps each call short, and collects before a pixel has had FILM_BATCH samples. */
    bool (*submit)(Device *device, Work work, Error *error);

    /* Finishes all paths, adds the film to the host's and empties it. `host` starts at the tile's
     * first pixel. A failure adds nothing. */
    bool (*collect)(Device *device, HostSums host, Error *error);

    /* As compile's Evaluator. It needs no `load`, and ends the one in force. */
    bool (*evaluate)(Device *device, const CompiledScene *compiled, const ShaderQuery *queries,
                     size_t count, float *results, Error *error);

    void (*destroy)(Device *device);

    /* Turns rows of the host's film, and each one's count of samples, into pixels. It leaves the
     * scene and tile in force. NULL on the CPU, where the caller does as well. */
    bool (*convert)(Device *device, Conversion conversion, const int64_t *sums,
                    const uint32_t *samples, void *pixels, Error *error);

    /* Instead of `load`, when only the camera in the loaded scene's Params has changed, and not its
     * size. NULL where loading again is the only way. */
    bool (*refresh)(Device *device, const CompiledScene *compiled, Error *error);

    /* Starts to build, in the background, what the next `load` will probably need. May be NULL. */
    void (*expect)(Device *device, const Requirements *needs);

    /* Copies bytes to or from `offset` in the tile cache, after the launches so far. NULL on the
     * CPU, whose tile cache is in the host's memory. */
    bool (*copy_tiles)(Device *device, size_t offset, void *data, size_t bytes, bool to_device,
                       Error *error);

    /* Finishes all paths. This and the next are needed only where textures may be paged. */
    bool (*finish)(Device *device, Error *error);

    /* Replaces the list of `begin_tile`, and keeps the film. With `empties`, which must follow a
     * `finish`, the listed pixels lose their sums. */
    bool (*change_pixels)(Device *device, const uint32_t *pixels, size_t pixel_count, bool empties,
                          Error *error);
} DeviceFunctions;

/* The first member of each kind of device. */
struct Device {
    const DeviceFunctions *functions;
    bool builds_programs;
    double paths_per_second; /* A rough guess, good until work has been timed. */
    size_t max_tile_pixels;
    /* What a scene may take of it. Both are 0 for another machine's, which minds that itself. */
    uint64_t memory_bytes, largest_buffer;
    int host_threads; /* As in its options. */
    DeviceStats stats;
};

Device *cpu_device_create(const DeviceOptions *options, Error *error);

#endif
