/* Starts a thread for each device, and runs a round again while a failure has left work over. */
#include "render/dispatch.h"

#include "base/parallel.h"
#include "render/schedule.h"
#include "render/worker.h"

static bool run_worker(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    DevicePool *pool = context;
    Worker *worker = &pool->workers[index];
    if (!worker->has_failed && !worker_run(pool, worker, error)) {
        pool_retire(pool, worker, error);
    }
    return true;
}

static void begin_round(DevicePool *pool, Round *round, Film *film, double deadline)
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
static bool should_redo(DevicePool *pool)
{
    bool anyone_can = false;
    for (size_t i = 0; i < pool->worker_count; i++) {
        anyone_can |= !pool->workers[i].has_failed && !pool->workers[i].needs_smaller_tiles;
    }
    return anyone_can && !pool->is_cancelled && schedule_lost_work(pool);
}

bool dispatch_round(DevicePool *pool, Round *round, Film *film, double deadline, Error *error)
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
    return (pool_has_workers(pool) && (!film->has_gaps || pool->is_cancelled)) ||
           pool_fail(pool, error);
}
