/* The loop of one device's thread: begin a tile, submit work, and collect the film. */
#include "render/worker.h"

#include "base/clock.h"
#include "render/schedule.h"

#include <string.h>

/* Of a submit, or with no paths of a collect. */
static void record_time(DevicePool *pool, Worker *worker, uint64_t paths, double start)
{
    const double seconds = clock_seconds() - start;
    pool->paths_traced += paths;
    pthread_mutex_lock(&pool->lock);
    if (paths) {
        throughput_record_submit(&worker->throughput, (double)paths, seconds,
                                 pool->submit_target_seconds);
    } else {
        worker->throughput.collect_seconds += seconds;
    }
    pthread_mutex_unlock(&pool->lock);
}

static void set_collecting(DevicePool *pool, RoundTile *tile, bool is_collecting)
{
    pthread_mutex_lock(&pool->lock);
    while (is_collecting && tile->is_collecting) {
        pthread_cond_wait(&pool->collected, &pool->lock);
    }
    tile->is_collecting = is_collecting;
    pthread_cond_broadcast(&pool->collected);
    pthread_mutex_unlock(&pool->lock);
}

static bool collect(DevicePool *pool, Worker *worker, Error *error)
{
    if (!worker->pending_count) {
        return true;
    }
    set_collecting(pool, worker->tile, true);
    const double start = clock_seconds();
    const Film *film = pool->film;
    const size_t first = film_index(film, worker->tile->tile.x, worker->tile->tile.y);
    const bool ok =
        worker->front->functions->collect(worker->front, film_sums_from(film, first), error);
    set_collecting(pool, worker->tile, false);
    if (ok) {
        worker->pending_count = 0;
        record_time(pool, worker, 0, start);
    }
    return ok;
}

/* Succeeds with no tile if the device turns out to need a smaller one. */
static bool move_to_tile(Worker *worker, RoundTile *next, Error *error)
{
    Device *device = worker->device;
    worker->tile = NULL;
    if (next->pixels || memcmp(&next->tile, &worker->whole_tile, sizeof next->tile) != 0) {
        worker->whole_tile = (Tile){0};
        if (!worker->front->functions->begin_tile(worker->front, next->tile, next->pixels,
                                                  next->batch.work.pixel_count, error)) {
            const bool can_shrink =
                error->status == CLEAVE_ERROR_MEMORY && device->max_tile_pixels > 0 &&
                device->max_tile_pixels < (size_t)next->tile.width * next->tile.height;
            worker->needs_smaller_tiles = can_shrink;
            return can_shrink;
        }
        worker->whole_tile = next->pixels ? (Tile){0} : next->tile;
    }
    worker->tile = next;
    return true;
}

/* Shadow catchers need a second, catcher-only path for every sample. */
static bool submit(Device *device, const Film *film, Work work, Error *error)
{
    Work catcher_only = work;
    catcher_only.first_sample += SAMPLE_CATCHER_ONLY;
    return device->functions->submit(device, work, error) &&
           (!film->frame.layout.catcher_mode ||
            device->functions->submit(device, catcher_only, error));
}

bool worker_run(DevicePool *pool, Worker *worker, Error *error)
{
    while (!worker->needs_smaller_tiles) {
        pthread_mutex_lock(&pool->lock);
        TileBatch *batch = schedule_choose_batch(pool, worker);
        RoundTile *tile = batch ? &pool->round->tiles.items[batch->tile] : NULL;
        const bool can_take =
            tile && tile == worker->tile && worker->pending_count < MAX_PENDING_WORK;
        const Work piece = can_take ? schedule_take_work(pool, worker, batch) : (Work){0};
        pthread_mutex_unlock(&pool->lock);
        if (can_take) {
            const double start = clock_seconds();
            if (!submit(worker->front, pool->film, piece, error)) {
                return false;
            }
            record_time(pool, worker, (uint64_t)piece.pixel_count * piece.sample_count, start);
        } else if (!collect(pool, worker, error) ||
                   (tile && tile != worker->tile && !move_to_tile(worker, tile, error))) {
            return false;
        } else if (!tile) {
            break;
        }
    }
    return true;
}
