/* Cuts a round into tiles and pieces of work, and counts the samples that they add. */
#include "render/round.h"

#include "base/parallel.h"
#include "kernel/film/pixel_order.h"

#include <math.h>

/* Pieces are whole blocks of pixels where they can be, and few enough paths for 32-bit counters. */
enum { PIXEL_BLOCK = 64, MAX_PATHS_PER_SUBMIT = 1 << 30 };

/* The devices are idle between rounds, so each loop over the pixels is cut into parts for threads.
 */
enum { MAX_PARTS = 64, MIN_PART_PIXELS = 1 << 15 };

typedef struct ProgressJob {
    const Film *film;
    uint32_t samples_wanted;
    size_t part_pixels;
    FilmProgress parts[MAX_PARTS];
} ProgressJob;

typedef struct ListJob {
    const Film *film;
    uint32_t level;
    Tile tile;
    size_t part_strips;
    size_t ends[MAX_PARTS]; /* At first each part's count, and then where it ends in `pixels`. */
    uint32_t *pixels;
} ListJob;

typedef struct CountJob {
    const RoundTile *tile;
    uint32_t first, added;
    Film *film;
} CountJob;

static void progress_add(FilmProgress *whole, FilmProgress part)
{
    if (part.level < whole->level) {
        whole->next_level = whole->level;
        whole->level = part.level;
        whole->at_level = 0;
    }
    const bool is_lowest = part.level == whole->level;
    whole->at_level += is_lowest ? part.at_level : 0;
    whole->next_level = MIN(whole->next_level, is_lowest ? part.next_level : part.level);
    whole->unfinished += part.unfinished;
    whole->paths_left += part.paths_left;
}

static bool find_progress(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    ProgressJob *job = context;
    const uint32_t wanted = job->samples_wanted;
    FilmProgress part = {.level = wanted, .next_level = wanted};
    for (size_t i = begin; i < end; i++) {
        const uint32_t samples = job->film->samples[i];
        if (samples < wanted && !film_is_converged(job->film, i)) {
            progress_add(&part, (FilmProgress){samples, wanted, 1, 1, wanted - samples});
        }
    }
    job->parts[begin / job->part_pixels] = part;
    return true;
}

FilmProgress film_progress(const Film *film, uint32_t samples_wanted)
{
    const size_t pixels = film_pixel_count(film);
    ProgressJob job = {.film = film,
                       .samples_wanted = samples_wanted,
                       .part_pixels = MAX(pixels / MAX_PARTS + 1, MIN_PART_PIXELS)};
    parallel_for(film->threads, pixels, job.part_pixels, find_progress, &job, NULL);
    FilmProgress whole = {.level = samples_wanted, .next_level = samples_wanted};
    for (size_t i = 0; i * job.part_pixels < pixels; i++) {
        progress_add(&whole, job.parts[i]);
    }
    return whole;
}

Tile largest_tile(const Film *film, uint32_t side_limit, size_t pixel_limit)
{
    const uint32_t side = side_limit ? side_limit : UINT32_MAX;
    size_t width = MIN(film->frame.region.width, side);
    size_t height = MIN(film->frame.region.height, side);
    pixel_limit = MAX(pixel_limit, 1);
    if (width * height > pixel_limit) {
        const size_t whole_strips = pixel_limit / width / STRIP_ROWS * STRIP_ROWS;
        height = whole_strips ? whole_strips : MIN(MIN(height, STRIP_ROWS), pixel_limit);
        width = MIN(width, pixel_limit / height);
    }
    return (Tile){0, 0, (uint32_t)width, (uint32_t)height};
}

static size_t index_of(const Film *film, uint32_t pixel)
{
    return film_index(film, pixel & 0xffff, pixel >> 16);
}

/* In the order of tile_pixel. Without a list, it only counts. */
static bool list_strips(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    ListJob *job = context;
    const Tile tile = job->tile;
    const size_t part = begin / job->part_strips;
    size_t count = job->pixels && part ? job->ends[part - 1] : 0;
    for (size_t strip = begin; strip < end; strip++) {
        const uint32_t top = tile.y + (uint32_t)strip * STRIP_ROWS;
        const uint32_t bottom = MIN(top + STRIP_ROWS, tile.y + tile.height);
        for (uint32_t x = tile.x; x < tile.x + tile.width; x++) {
            for (uint32_t y = top; y < bottom; y++) {
                const size_t index = film_index(job->film, x, y);
                const bool is_taken =
                    job->film->samples[index] == job->level && !film_is_converged(job->film, index);
                if (is_taken && job->pixels) {
                    job->pixels[count] = x | y << 16;
                }
                count += is_taken;
            }
        }
    }
    if (!job->pixels) {
        job->ends[part] = count;
    }
    return true;
}

/* The round's list already has room for them. */
static void list_pixels(Round *round, const Film *film, uint32_t level, RoundTile *tile)
{
    const size_t strips = (tile->tile.height + STRIP_ROWS - 1) / STRIP_ROWS;
    const size_t fewest = MIN_PART_PIXELS / ((size_t)tile->tile.width * STRIP_ROWS);
    ListJob job = {film, level, tile->tile, .part_strips = MAX(strips / MAX_PARTS + 1, fewest)};
    parallel_for(film->threads, strips, job.part_strips, list_strips, &job, NULL);
    for (size_t i = 1; i < MAX_PARTS; i++) {
        job.ends[i] += job.ends[i - 1];
    }
    const uint32_t count = (uint32_t)job.ends[MAX_PARTS - 1];
    if (count < tile->batch.work.pixel_count) {
        tile->pixels = job.pixels = round->pixels.items + round->pixels.count;
        parallel_for(film->threads, strips, job.part_strips, list_strips, &job, NULL);
        round->pixels.count += count;
        tile->batch.work.pixel_count = count;
    }
}

bool round_create(Round *round, const Film *film, const FilmProgress *film_state, uint32_t samples,
                  Tile shape, Error *error)
{
    *round = (Round){0};
    const Tile region = film->frame.region;
    const bool is_partial = film_state->at_level < film_pixel_count(film);
    bool ok =
        !is_partial || array_reserve(ARRAY_PARTS(&round->pixels), film_state->at_level, error);
    for (uint32_t y = 0; ok && y < region.height; y += shape.height) {
        for (uint32_t x = 0; ok && x < region.width; x += shape.width) {
            RoundTile next = {.tile = {region.x + x, region.y + y,
                                       MIN(shape.width, region.width - x),
                                       MIN(shape.height, region.height - y)}};
            next.batch.tile = round->tiles.count;
            next.batch.work = (Work){0, next.tile.width * next.tile.height,
                                     film->frame.first_sample + film_state->level, samples};
            if (is_partial) {
                list_pixels(round, film, film_state->level, &next);
            }
            ok = !next.batch.work.pixel_count || ARRAY_PUSH(&round->tiles, next, error);
        }
    }
    if (!ok) {
        round_release(round);
    }
    return ok;
}

void round_release(Round *round)
{
    ARRAY_FREE(&round->tiles);
    ARRAY_FREE(&round->pixels);
}

uint64_t batch_paths_left(const TileBatch *batch)
{
    return (uint64_t)batch->work.pixel_count * (batch->work.sample_count - batch->samples_done) -
           (uint64_t)batch->pixels_done * batch->depth;
}

/* `wanted` of `left`, but at least one, and all rather than leave a scrap. */
static uint32_t share_of(double wanted, uint32_t left)
{
    return wanted * 1.25 >= left ? left : (uint32_t)fmax(wanted, 1);
}

Work batch_take(TileBatch *batch, double budget, double sweep_budget)
{
    const Work *all = &batch->work;
    if (!batch->pixels_done) {
        batch->depth = share_of(fmin(sweep_budget, MAX_PATHS_PER_SUBMIT) / all->pixel_count,
                                all->sample_count - batch->samples_done);
    }
    double wanted = fmin(budget, MAX_PATHS_PER_SUBMIT) / batch->depth;
    wanted -= wanted > PIXEL_BLOCK ? fmod(wanted, PIXEL_BLOCK) : 0;
    const Work piece = {all->first_pixel + batch->pixels_done,
                        share_of(wanted, all->pixel_count - batch->pixels_done),
                        all->first_sample + batch->samples_done, batch->depth};
    batch->pixels_done += piece.pixel_count;
    if (batch->pixels_done == all->pixel_count) {
        batch->samples_done += batch->depth;
        batch->pixels_done = 0;
    }
    return piece;
}

static bool count_rows(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const CountJob job = *(CountJob *)context;
    const Tile area = job.tile->tile;
    for (size_t row = begin; row < end; row++) {
        uint32_t *samples =
            job.film->samples + film_index(job.film, area.x, area.y + (uint32_t)row);
        for (uint32_t column = 0; column < area.width; column++) {
            samples[column] += job.added;
        }
    }
    return true;
}

static bool count_pixels(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const CountJob job = *(CountJob *)context;
    for (uint32_t i = job.first + (uint32_t)begin; i < job.first + end; i++) {
        const uint32_t pixel =
            job.tile->pixels ? job.tile->pixels[i] : tile_pixel(job.tile->tile, i);
        job.film->samples[index_of(job.film, pixel)] += job.added;
    }
    return true;
}

static void count_run(const RoundTile *tile, uint32_t first, uint32_t count, int64_t added,
                      Film *film)
{
    const Tile area = tile->tile;
    CountJob job = {tile, first, (uint32_t)added, film};
    if (count == area.width * area.height) {
        parallel_for(film->threads, area.height, 8 * MIN_PART_PIXELS / area.width, count_rows, &job,
                     NULL);
    } else {
        parallel_for(film->threads, count, MIN_PART_PIXELS, count_pixels, &job, NULL);
    }
}

/* Counts what the batch has handed out, less `unless` samples of each pixel. */
static void count_batch(const Round *round, const TileBatch *batch, uint32_t unless, Film *film)
{
    const RoundTile *tile = &round->tiles.items[batch->tile];
    const Work *work = &batch->work;
    if (batch->samples_done != unless) {
        count_run(tile, work->first_pixel, work->pixel_count, (int64_t)batch->samples_done - unless,
                  film);
    }
    count_run(tile, work->first_pixel, batch->pixels_done, batch->depth, film);
}

void round_count(const Round *round, Film *film)
{
    for (size_t i = 0; i < round->tiles.count; i++) {
        count_batch(round, &round->tiles.items[i].batch, 0, film);
    }
}

void round_discount(const Round *round, const TileBatch *lost, Film *film)
{
    count_batch(round, lost, lost->work.sample_count, film);
    film->has_gaps |= batch_paths_left(lost) > 0;
}
