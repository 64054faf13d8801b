/* Finds the pixels that absent tiles have spoiled, and has the device trace them again. */
#include "render/attempt.h"

#include "base/parallel.h"
#include "kernel/film/pixel_order.h"

enum { PIXELS_PER_TASK = 1 << 16 };

typedef struct SearchJob {
    const Attempt *attempt;
    uint32_t first_place;
} SearchJob;

static size_t area_of(const Attempt *attempt)
{
    return (size_t)attempt->tile.width * attempt->tile.height;
}

void attempt_release(Attempt *attempt)
{
    ARRAY_FREE(&attempt->works);
    ARRAY_FREE(&attempt->spoiled_pixels);
    ARRAY_FREE(&attempt->spoiled_places);
}

bool attempt_begin(Attempt *attempt, Tile tile, const uint32_t *pixels, size_t pixel_count,
                   Error *error)
{
    Device *device = attempt->cache->device;
    attempt->tile = tile;
    attempt->pixels = pixels;
    attempt->pixel_count = pixels ? pixel_count : area_of(attempt);
    attempt->works.count = attempt->spoiled_pixels.count = 0;
    return device->functions->begin_tile(device, tile, pixels, pixel_count, error);
}

bool attempt_submit(Attempt *attempt, Work work, Error *error)
{
    Device *device = attempt->cache->device;
    attempt->demand = 0;
    return ARRAY_PUSH(&attempt->works, work, error) &&
           device->functions->submit(device, work, error);
}

bool attempt_collect(Attempt *attempt, HostSums host, Error *error)
{
    Device *device = attempt->cache->device;
    attempt->works.count = 0;
    return device->functions->collect(device, host, error);
}

static bool load_wanted(Attempt *attempt, Error *error)
{
    double demand = 0;
    const bool ok = tile_cache_update(attempt->cache, &demand, error);
    attempt->demand = MAX(attempt->demand, demand);
    return ok;
}

bool attempt_load_tiles(Attempt *attempt, double *share, Error *error)
{
    TileCache *cache = attempt->cache;
    size_t spoiled = 0;
    const bool ok = load_wanted(attempt, error) &&
                    (!cache->absent_pages.count ||
                     tile_cache_count_spoiled(cache, area_of(attempt), &spoiled, error));
    *share = (double)spoiled / (double)attempt->pixel_count;
    return ok;
}

/* Fills both lists with all pixels, but the place of one that is not spoiled is NONE. */
static bool search_pixels(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const SearchJob *job = context;
    const Attempt *attempt = job->attempt;
    const Tile tile = attempt->tile;
    for (size_t i = begin; i < end; i++) {
        const uint32_t place = job->first_place + (uint32_t)i;
        const uint32_t pixel = attempt->pixels ? attempt->pixels[place] : tile_pixel(tile, place);
        const size_t row = (pixel >> 16) - tile.y, column = (pixel & UINT16_MAX) - tile.x;
        attempt->spoiled_pixels.items[i] = pixel;
        attempt->spoiled_places.items[i] =
            tile_cache_is_spoiled(attempt->cache, row * tile.width + column) ? place : NONE;
    }
    return true;
}

/* Only among those that have had work, so that a small piece costs little. */
static bool list_spoiled(Attempt *attempt, Error *error)
{
    uint32_t first = UINT32_MAX, end = 0;
    for (size_t i = 0; i < attempt->works.count; i++) {
        const Work *work = &attempt->works.items[i];
        first = MIN(first, work->first_pixel);
        end = MAX(end, work->first_pixel + work->pixel_count);
    }
    const size_t searched = end - MIN(first, end);
    UintArray *pixels = &attempt->spoiled_pixels, *places = &attempt->spoiled_places;
    SearchJob job = {attempt, first};
    if (!array_reserve(ARRAY_PARTS(pixels), searched, error) ||
        !array_reserve(ARRAY_PARTS(places), searched, error) ||
        !parallel_for(attempt->cache->device->host_threads, searched, PIXELS_PER_TASK,
                      search_pixels, &job, error)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < searched; i++) {
        if (places->items[i] != NONE) {
            pixels->items[count] = pixels->items[i];
            places->items[count++] = places->items[i];
        }
    }
    pixels->count = places->count = count;
    return true;
}

/* Leaves them as the pixels that the device counts through, if there are any. */
static bool empty_spoiled(Attempt *attempt, Error *error)
{
    TileCache *cache = attempt->cache;
    Device *device = cache->device;
    UintArray *spoiled = &attempt->spoiled_pixels;
    size_t count = spoiled->count = attempt->spoiled_places.count = 0;
    return device->functions->finish(device, error) && load_wanted(attempt, error) &&
           tile_cache_count_spoiled(cache, area_of(attempt), &count, error) &&
           (!count || (list_spoiled(attempt, error) &&
                       tile_cache_forget_spoiled(cache, area_of(attempt), error))) &&
           (!spoiled->count ||
            device->functions->change_pixels(device, spoiled->items, spoiled->count, true, error));
}

static uint32_t spoiled_before(const Attempt *attempt, uint32_t place)
{
    size_t low = 0, high = attempt->spoiled_places.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (attempt->spoiled_places.items[middle] < place) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (uint32_t)low;
}

Work attempt_spoiled_part(const Attempt *attempt, Work work)
{
    const uint32_t first = spoiled_before(attempt, work.first_pixel);
    const uint32_t end = spoiled_before(attempt, work.first_pixel + work.pixel_count);
    return (Work){first, end - first, work.first_sample, work.sample_count};
}

static bool restore_pixels(const Attempt *attempt, Error *error)
{
    Device *device = attempt->cache->device;
    return device->functions->change_pixels(device, attempt->pixels, attempt->pixel_count, false,
                                            error);
}

static bool submit_spoiled(const Attempt *attempt, Error *error)
{
    Device *device = attempt->cache->device;
    for (size_t i = 0; i < attempt->works.count; i++) {
        const Work part = attempt_spoiled_part(attempt, attempt->works.items[i]);
        if (part.pixel_count && !device->functions->submit(device, part, error)) {
            return false;
        }
    }
    return true;
}

bool attempt_repeat(Attempt *attempt, Error *error)
{
    return empty_spoiled(attempt, error) && submit_spoiled(attempt, error) &&
           restore_pixels(attempt, error);
}

/* While the tiles fit, none that was wanted is evicted, so each turn takes every path further. */
bool attempt_settle(Attempt *attempt, Error *error)
{
    for (bool has_repeated = false;; has_repeated = true) {
        if (!empty_spoiled(attempt, error)) {
            return false;
        }
        if (!attempt->spoiled_pixels.count || attempt->demand > 1) {
            return (!has_repeated && !attempt->spoiled_pixels.count) ||
                   restore_pixels(attempt, error);
        }
        if (!submit_spoiled(attempt, error)) {
            return false;
        }
    }
}
