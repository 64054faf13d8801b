#include "render/pool.h"

#include "base/parallel.h"
#include "render/share.h"
#include "render/worker.h"

#define PIECE_SECONDS 0.15
#define INTERACTIVE_PIECE_SECONDS 0.02

typedef struct Loading {
    Pool *pool;
    const CompiledScene *compiled;
} Loading;

void pool_initialize(Pool *pool, bool interactive, const Log *log)
{
    *pool = (Pool){.log = log,
                   .piece_seconds = interactive ? INTERACTIVE_PIECE_SECONDS : PIECE_SECONDS,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .collected = PTHREAD_COND_INITIALIZER};
}

bool pool_add(Pool *pool, Device *device, Error *error)
{
    Worker *workers = memory_resize(pool->workers, pool->worker_count + 1, sizeof(Worker), error);
    if (workers) {
        pool->workers = workers;
        workers[pool->worker_count++] = (Worker){.device = device};
    }
    return workers;
}

void pool_release(Pool *pool)
{
    memory_free(pool->workers);
    pool->workers = NULL;
    pool->worker_count = 0;
}

static bool has_workers(const Pool *pool)
{
    bool any = false;
    for (size_t i = 0; i < pool->worker_count; i++) {
        any |= !pool->workers[i].has_failed;
    }
    return any;
}

size_t pool_max_tile_pixels(const Pool *pool)
{
    size_t pixels = SIZE_MAX;
    for (size_t i = 0; i < pool->worker_count; i++) {
        if (!pool->workers[i].has_failed) {
            pixels = MIN(pixels, pool->workers[i].device->max_tile_pixels);
        }
    }
    return pixels;
}

double pool_paths_per_second(const Pool *pool)
{
    double speed = 0;
    for (size_t i = 0; i < pool->worker_count; i++) {
        speed += pool->workers[i].has_failed ? 0 : pace_speed(&pool->workers[i].pace);
    }
    return speed;
}

/* The last device's failure is the render's error; any other is a warning. */
static void retire(Pool *pool, Worker *worker, Error *error)
{
    pthread_mutex_lock(&pool->lock);
    worker->has_failed = true;
    for (size_t i = 0; i < worker->pending_count; i++) {
        pool->paths_left += batch_paths_left(&worker->pending[i]);
    }
    pool->last_failure = *error;
    const bool others_go_on = has_workers(pool);
    pthread_mutex_unlock(&pool->lock);
    if (others_go_on) {
        error_prefix(error, "%s has failed, and the other devices take over its work: ",
                     worker->device->stats.name);
        log_text(pool->log, CLEAVE_LOG_WARNING, error->message);
    }
}

static bool fail(const Pool *pool, Error *error)
{
    return FAIL(error, pool->last_failure.status, "%s", pool->last_failure.message);
}

static bool load_device(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    const Loading *loading = context;
    Worker *worker = &loading->pool->workers[index];
    Device *device = worker->device;
    if (worker->holds_scene && device->functions->refresh &&
        device->functions->refresh(device, loading->compiled, error)) {
        return true;
    }
    worker->holds_scene = device->functions->load(device, loading->compiled, error);
    if (!worker->holds_scene) {
        retire(loading->pool, worker, error);
    }
    worker->pace = pace_from_guess(device->paths_per_second, loading->pool->piece_seconds);
    return true;
}

bool pool_load(Pool *pool, const CompiledScene *compiled, Error *error)
{
    for (size_t i = 0; i < pool->worker_count; i++) {
        Worker *worker = &pool->workers[i];
        worker->holds_scene &= !worker->has_failed;
        worker->has_failed = false;
        worker->whole_tile = (Tile){0};
    }
    Loading loading = {pool, compiled};
    parallel_for((int)pool->worker_count, pool->worker_count, 1, load_device, &loading, NULL);
    return has_workers(pool) || fail(pool, error);
}

void pool_forget_scene(Pool *pool)
{
    for (size_t i = 0; i < pool->worker_count; i++) {
        pool->workers[i].holds_scene = false;
    }
}

static bool run_worker(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    Pool *pool = context;
    Worker *worker = &pool->workers[index];
    if (!worker->has_failed && !worker_run(pool, worker, error)) {
        retire(pool, worker, error);
    }
    return true;
}

static void begin_round(Pool *pool, Round *round, Film *film, double deadline)
{
    pool->round = round;
    pool->film = film;
    pool->deadline = deadline;
    pool->next_tile = 0;
    pool->has_begun = false;
    pool->paths_left = 0;
    for (size_t i = 0; i < round->tiles.count; i++) {
        pool->paths_left += batch_paths_left(&round->tiles.items[i].batch);
    }
    for (size_t i = 0; i < pool->worker_count; i++) {
        pool->workers[i].tile = NULL;
        pool->workers[i].needs_smaller_tiles = false;
    }
}

/* A device can fail after the others have left the round. */
static bool should_redo(Pool *pool)
{
    bool anyone_can = false;
    for (size_t i = 0; i < pool->worker_count; i++) {
        anyone_can |= !pool->workers[i].has_failed && !pool->workers[i].needs_smaller_tiles;
    }
    return anyone_can && !pool->is_cancelled && share_lost_work(pool);
}

bool pool_run(Pool *pool, Round *round, Film *film, double deadline, Error *error)
{
    begin_round(pool, round, film, deadline);
    do {
        parallel_for((int)pool->worker_count, pool->worker_count, 1, run_worker, pool, NULL);
    } while (should_redo(pool));

    round_count(round, film);
    for (size_t i = 0; i < pool->worker_count; i++) {
        Worker *worker = &pool->workers[i];
        while (worker->pending_count) {
            round_discount(round, &worker->pending[--worker->pending_count], film);
        }
    }
    return (has_workers(pool) && (!film->has_gaps || pool->is_cancelled)) || fail(pool, error);
}
