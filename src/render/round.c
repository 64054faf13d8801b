/* Cuts a round into tiles and pieces of work, and counts the samples that they add. */
#include "render/round.h"

#include "kernel/film/pixel_order.h"

#include <math.h>

/* Pieces are whole blocks of pixels where they can be, and few enough paths for 32-bit counters. */
enum { PIXEL_BLOCK = 64, MAX_PATHS_PER_SUBMIT = 1 << 30 };

FilmProgress film_progress(const Film *film, uint32_t samples_wanted)
{
    FilmProgress film_state = {.level = samples_wanted, .next_level = samples_wanted};
    const size_t pixels = film_pixel_count(film);
    for (size_t i = 0; i < pixels; i++) {
        const uint32_t samples = film->samples[i];
        if (samples >= samples_wanted || film_is_converged(film, i)) {
            continue;
        }
        if (samples < film_state.level) {
            film_state.next_level = film_state.level;
            film_state.level = samples;
            film_state.at_level = 0;
        }
        if (samples == film_state.level) {
            film_state.at_level++;
        } else {
            film_state.next_level = MIN(film_state.next_level, samples);
        }
        film_state.unfinished++;
        film_state.paths_left += samples_wanted - samples;
    }
    return film_state;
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

/* The round's list already has room for them. */
static void list_pixels(Round *round, const Film *film, uint32_t level, RoundTile *tile)
{
    const size_t start = round->pixels.count;
    const uint32_t all = tile->batch.work.pixel_count;
    for (uint32_t i = 0; i < all; i++) {
        const uint32_t pixel = tile_pixel(tile->tile, i);
        const size_t index = index_of(film, pixel);
        if (film->samples[index] == level && !film_is_converged(film, index)) {
            round->pixels.items[round->pixels.count++] = pixel;
        }
    }
    tile->batch.work.pixel_count = (uint32_t)(round->pixels.count - start);
    tile->pixels = tile->batch.work.pixel_count < all ? round->pixels.items + start : NULL;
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

static void count_run(const RoundTile *tile, uint32_t first, uint32_t count, int64_t added,
                      Film *film)
{
    const Tile area = tile->tile;
    if (count == area.width * area.height) {
        for (uint32_t row = 0; row < area.height; row++) {
            uint32_t *samples = film->samples + film_index(film, area.x, area.y + row);
            for (uint32_t column = 0; column < area.width; column++) {
                samples[column] += (uint32_t)added;
            }
        }
        return;
    }
    for (uint32_t i = first; i < first + count; i++) {
        const uint32_t pixel = tile->pixels ? tile->pixels[i] : tile_pixel(area, i);
        film->samples[index_of(film, pixel)] += (uint32_t)added;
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
