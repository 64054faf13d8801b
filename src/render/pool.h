/* Shares the work of a round among devices.
 *
 * Each device has a thread, which takes pieces that last about a sixth of a second at the speed
 * measured so far, and smaller ones near the end so that all finish together. If a device fails,
 * the others do again what it had not added to the film. */
#ifndef CLEAVE_RENDER_POOL_H
#define CLEAVE_RENDER_POOL_H

#include "device/device.h"
#include "render/round.h"
#include "render/throughput.h"

#include <pthread.h>
#include <stdatomic.h>

/* A device's film is collected after this many pieces, which bounds what a failure loses. */
enum { MAX_PENDING_WORK = 256 };

typedef struct Worker {
    Device *device;
    Device *front; /* See paging.h. */
    bool has_failed;
    bool holds_scene;                /* It has loaded the scene as it is, but for the camera. */
    atomic_bool needs_smaller_tiles; /* It sits out the rest of the round. */
    Throughput throughput;
    RoundTile *tile; /* The one that the device has begun in this round, or NULL. */
    Tile whole_tile; /* The last one begun, if it had no list: no need to begin it again. */
    /* Submitted and not collected. Once the device has failed, the others take work from here. */
    TileBatch pending[MAX_PENDING_WORK];
    size_t pending_count;
} Worker;

typedef struct DevicePool {
    Worker *workers;
    size_t worker_count;
    const Log *log;
    double submit_target_seconds;

    /* Any thread may touch these. */
    atomic_bool is_cancelled;
    atomic_int readers;            /* Threads that wait for the film: the round should end soon. */
    _Atomic uint64_t paths_traced; /* In all rounds. */
    _Atomic double first_ray_time; /* 0 until then. */

    pthread_mutex_t
        lock; /* Guards the rest, the workers' throughputs and failures, and the round. */
    pthread_cond_t collected;
    Round *round;
    Film *film;
    double deadline;
    uint64_t paths_left; /* That have not been handed out. */
    size_t next_tile;    /* Those before it have been started. */
    bool has_begun;      /* The round has handed something out. */
    Error last_failure;
} DevicePool;

/* The pool must not move. */
void pool_initialize(DevicePool *pool, bool interactive, const Log *log);

/* The device must outlive the pool. */
bool pool_add(DevicePool *pool, Device *device, Error *error);
void pool_release(DevicePool *pool);

/* Gives every device the scene, all at once. It fails when no device is left. */
bool pool_load(DevicePool *pool, const CompiledScene *compiled, Error *error);

/* The scene has been compiled anew, so no device may keep what it has. */
void pool_forget_scene(DevicePool *pool);

bool pool_has_workers(const DevicePool *pool);
/* Takes a failed device out of use. The last device's failure is the render's error, and any other
 * is a warning. */
void pool_retire(DevicePool *pool, Worker *worker, Error *error);
/* Fills `error` with the latest failure of a device, and returns false. */
bool pool_fail(const DevicePool *pool, Error *error);

/* Of the devices that still work. */
size_t pool_max_tile_pixels(const DevicePool *pool);
double pool_paths_per_second(const DevicePool *pool);

#endif
