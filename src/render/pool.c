/* Keeps the pool's devices: loads the scene onto them, and retires those that fail. */
#include "render/pool.h"

#include "base/parallel.h"
#include "render/paging.h"

#define SUBMIT_SECONDS 0.15
#define INTERACTIVE_SUBMIT_SECONDS 0.02

typedef struct LoadJob {
    DevicePool *pool;
    const CompiledScene *compiled;
} LoadJob;

void pool_initialize(DevicePool *pool, bool interactive, const Log *log)
{
    *pool = (DevicePool){.log = log,
                         .submit_target_seconds =
                             interactive ? INTERACTIVE_SUBMIT_SECONDS : SUBMIT_SECONDS,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .collected = PTHREAD_COND_INITIALIZER};
}

bool pool_add(DevicePool *pool, Device *device, Error *error)
{
    Worker *workers = memory_resize(pool->workers, pool->worker_count + 1, sizeof(Worker), error);
    if (workers) {
        pool->workers = workers;
        workers[pool->worker_count++] = (Worker){.device = device};
    }
    return workers;
}

void pool_release(DevicePool *pool)
{
    for (size_t i = 0; i < pool->worker_count; i++) {
        paging_release(&pool->workers[i].front, pool->workers[i].device);
    }
    memory_free(pool->workers);
    pool->workers = NULL;
    pool->worker_count = 0;
}

bool pool_has_workers(const DevicePool *pool)
{
    bool any = false;
    for (size_t i = 0; i < pool->worker_count; i++) {
        any |= !pool->workers[i].has_failed;
    }
    return any;
}

size_t pool_max_tile_pixels(const DevicePool *pool)
{
    size_t pixels = SIZE_MAX;
    for (size_t i = 0; i < pool->worker_count; i++) {
        if (!pool->workers[i].has_failed) {
            pixels = MIN(pixels, pool->workers[i].device->max_tile_pixels);
        }
    }
    return pixels;
}

double pool_paths_per_second(const DevicePool *pool)
{
    double speed = 0;
    for (size_t i = 0; i < pool->worker_count; i++) {
        speed += pool->workers[i].has_failed
                     ? 0
                     : throughput_paths_per_second(&pool->workers[i].throughput);
    }
    return speed;
}

void pool_retire(DevicePool *pool, Worker *worker, Error *error)
{
    pthread_mutex_lock(&pool->lock);
    worker->has_failed = true;
    for (size_t i = 0; i < worker->pending_count; i++) {
        pool->paths_left += batch_paths_left(&worker->pending[i]);
    }
    pool->last_failure = *error;
    const bool others_go_on = pool_has_workers(pool);
    pthread_mutex_unlock(&pool->lock);
    if (others_go_on) {
        error_prefix(error, "%s has failed, and the other devices take over its work: ",
                     worker->device->stats.name);
        log_text(pool->log, CLEAVE_LOG_WARNING, error->message);
    }
}

bool pool_fail(const DevicePool *pool, Error *error)
{
    return FAIL(error, pool->last_failure.status, "%s", pool->last_failure.message);
}

static bool load_device(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    const LoadJob *loading = context;
    Worker *worker = &loading->pool->workers[index];
    Device *device = worker->device;
    if (worker->holds_scene && device->functions->refresh &&
        worker->front->functions->refresh(worker->front, loading->compiled, error)) {
        return true;
    }
    worker->holds_scene = paging_load(&worker->front, device, loading->compiled, error);
    if (!worker->holds_scene) {
        pool_retire(loading->pool, worker, error);
    }
    worker->throughput =
        throughput_from_guess(device->paths_per_second, loading->pool->submit_target_seconds);
    return true;
}

bool pool_load(DevicePool *pool, const CompiledScene *compiled, Error *error)
{
    for (size_t i = 0; i < pool->worker_count; i++) {
        Worker *worker = &pool->workers[i];
        worker->holds_scene &= !worker->has_failed;
        worker->has_failed = false;
        worker->whole_tile = (Tile){0};
    }
    LoadJob loading = {pool, compiled};
    parallel_for((int)pool->worker_count, pool->worker_count, 1, load_device, &loading, NULL);
    return pool_has_workers(pool) || pool_fail(pool, error);
}

void pool_forget_scene(DevicePool *pool)
{
    for (size_t i = 0; i < pool->worker_count; i++) {
        pool->workers[i].holds_scene = false;
    }
}
