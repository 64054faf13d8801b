#include "render/share.h"

#include "base/clock.h"

Batch *share_lost_work(Pool *pool)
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

static bool should_stop(const Pool *pool)
{
    bool stop = pool->is_cancelled;
    for (size_t i = 0; i < pool->worker_count; i++) {
        stop |= pool->workers[i].needs_smaller_tiles;
    }
    return stop || (pool->has_begun && (pool->readers || clock_seconds() >= pool->deadline));
}

/* Finishing the sweep leaves the picture evenly refined, which is worth a short wait. */
static bool is_sweep_nearly_done(const Pool *pool, const Batch *batch)
{
    const double paths = (double)(batch->work.pixel_count - batch->pixels_done) * batch->depth;
    return batch->pixels_done && paths < 2 * pool->piece_seconds * pool_paths_per_second(pool);
}

/* A tile of its own spares a device from waiting for others to collect; else it helps where most
 * is left. */
static Batch *choose_tile(Pool *pool)
{
    RoundTile *tiles = pool->round->tiles.items;
    if (pool->next_tile < pool->round->tiles.count) {
        return &tiles[pool->next_tile++].batch;
    }
    Batch *fullest = NULL;
    uint64_t most = 0;
    for (size_t i = 0; pool->paths_left && i < pool->round->tiles.count; i++) {
        if (batch_paths_left(&tiles[i].batch) > most) {
            fullest = &tiles[i].batch;
            most = batch_paths_left(fullest);
        }
    }
    return fullest;
}

Batch *share_choose(Pool *pool, const Worker *worker)
{
    Batch *lost = pool->is_cancelled ? NULL : share_lost_work(pool);
    if (lost) {
        return lost;
    }
    Batch *own = worker->tile ? &worker->tile->batch : NULL;
    if (should_stop(pool)) {
        return own && is_sweep_nearly_done(pool, own) ? own : NULL;
    }
    return own && batch_paths_left(own) ? own : choose_tile(pool);
}

/* Near the end a device takes half of its fair share of what is left, so none is long waited for.
 */
static double piece_budget(const Pool *pool, const Worker *worker)
{
    const double share = pace_speed(&worker->pace) / pool_paths_per_second(pool);
    if (share >= 1) {
        return worker->pace.budget;
    }
    const double fair = fmax((double)pool->paths_left * share / 2, worker->pace.budget / 16);
    return fmin(worker->pace.budget, fair);
}

Work share_take(Pool *pool, Worker *worker, Batch *batch)
{
    double sweep_budget = 0;
    for (size_t i = 0; i < pool->worker_count; i++) {
        sweep_budget += pool->workers[i].has_failed ? 0 : pool->workers[i].pace.budget;
    }
    const Work piece = batch_take(batch, piece_budget(pool, worker), sweep_budget);
    worker->pending[worker->pending_count++] = (Batch){.tile = batch->tile, .work = piece};
    pool->paths_left -= (uint64_t)piece.pixel_count * piece.sample_count;
    pool->has_begun = true;
    if (pool->first_ray_time == 0) {
        pool->first_ray_time = clock_seconds();
    }
    return piece;
}
