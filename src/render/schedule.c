/* Load balancing: which tile a device works on next, and how much of it it takes. */
#include "render/schedule.h"

#include "base/clock.h"

TileBatch *schedule_lost_work(DevicePool *pool)
{
    for (size_t i = 0; i < pool->worker_count; i++) {
        Worker *worker = &pool->workers[i];
        for (size_t k = 0; worker->has_failed && k < worker->pending_count; k++) {
            if (batch_paths_left(&worker->pending[k])) {
                return &worker->pending[k];
            }
        }
    }
    return NULL;
}

static bool should_stop(const DevicePool *pool)
{
    bool stop = pool->is_cancelled;
    for (size_t i = 0; i < pool->worker_count; i++) {
        stop |= pool->workers[i].needs_smaller_tiles;
    }
    return stop || (pool->has_begun && (pool->readers || clock_seconds() >= pool->deadline));
}

/* Finishing the sweep leaves the picture evenly refined, which is worth a short wait. */
static bool is_sweep_nearly_done(const DevicePool *pool, const TileBatch *batch)
{
    const double paths = (double)(batch->work.pixel_count - batch->pixels_done) * batch->depth;
    return batch->pixels_done &&
           paths < 2 * pool->submit_target_seconds * pool_paths_per_second(pool);
}

/* A tile of its own spares a device from waiting for others to collect; else it helps where most
 * is left. */
static TileBatch *choose_tile(DevicePool *pool)
{
    RoundTile *tiles = pool->round->tiles.items;
    if (pool->next_tile < pool->round->tiles.count) {
        return &tiles[pool->next_tile++].batch;
    }
    TileBatch *fullest = NULL;
    uint64_t max_paths = 0;
    for (size_t i = 0; pool->paths_left && i < pool->round->tiles.count; i++) {
        if (batch_paths_left(&tiles[i].batch) > max_paths) {
            fullest = &tiles[i].batch;
            max_paths = batch_paths_left(fullest);
        }
    }
    return fullest;
}

TileBatch *schedule_choose_batch(DevicePool *pool, const Worker *worker)
{
    TileBatch *lost = pool->is_cancelled ? NULL : schedule_lost_work(pool);
    if (lost) {
        return lost;
    }
    TileBatch *own = worker->tile ? &worker->tile->batch : NULL;
    if (should_stop(pool)) {
        return own && is_sweep_nearly_done(pool, own) ? own : NULL;
    }
    return own && batch_paths_left(own) ? own : choose_tile(pool);
}

/* Near the end a device takes half of its fair share of what is left, so none is long waited for.
 */
static double submit_budget(const DevicePool *pool, const Worker *worker)
{
    const double share =
        throughput_paths_per_second(&worker->throughput) / pool_paths_per_second(pool);
    if (share >= 1) {
        return worker->throughput.budget;
    }
    const double fair = fmax((double)pool->paths_left * share / 2, worker->throughput.budget / 16);
    return fmin(worker->throughput.budget, fair);
}

Work schedule_take_work(DevicePool *pool, Worker *worker, TileBatch *batch)
{
    double sweep_budget = 0;
    for (size_t i = 0; i < pool->worker_count; i++) {
        sweep_budget += pool->workers[i].has_failed ? 0 : pool->workers[i].throughput.budget;
    }
    const Work piece = batch_take(batch, submit_budget(pool, worker), sweep_budget);
    worker->pending[worker->pending_count++] = (TileBatch){.tile = batch->tile, .work = piece};
    pool->paths_left -= (uint64_t)piece.pixel_count * piece.sample_count;
    pool->has_begun = true;
    if (pool->first_ray_time == 0) {
        pool->first_ray_time = clock_seconds();
    }
    return piece;
}
