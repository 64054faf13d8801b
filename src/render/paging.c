/* A device in front of another, which repeats the work that absent tiles have spoiled. */
#include "render/paging.h"

#include "kernel/film/pixel_order.h"
#include "render/attempt.h"

#include <string.h>

#define MAX_BATCH_PATHS (UINT64_C(1) << 40)

/* Spoiled pixels go on taking work that will be repeated, but repeating it now empties the pool. */
#define TOLERATED_SPOILAGE (1.0 / 64)

/* A piece has at most so many times the samples of those before it, which bring in its tiles. */
enum { SAMPLE_GROWTH = 4 };

typedef struct PagingDevice {
    Device base;
    TileCache cache;
    PixelSums sums;
    Attempt whole;       /* Of the caller's tile. */
    uint64_t paths_seen; /* In that tile, since it or the camera changed. */
    /* The tile's sums that are safe from later misses. It is empty until the cache is full. */
    ARRAY(int64_t) film;

    /* Once the tile's work has wanted more than the cache holds, it is done in batches. */
    bool is_batching;
    Attempt batch;
    uint64_t batch_paths; /* So many at once are expected to find room for their tiles. */
    UintArray pixels;     /* Of one piece of work. */
} PagingDevice;

typedef struct PixelBatch {
    uint32_t *pixels; /* As x | y << 16. Tracing overwrites them. */
    uint32_t pixel_count, first_sample, sample_count;
} PixelBatch;

static bool fail_too_small(const TileCache *cache, Error *error)
{
    return FAIL(error, CLEAVE_ERROR_MEMORY,
                "one path reads more tiles of textures than fit in %.2f MB; allow more memory",
                (double)cache->scene.paged.cache_bytes / 1e6);
}

static uint64_t next_batch_size(uint64_t size, uint64_t tried, double demand)
{
    if (demand > 1) {
        return MAX((uint64_t)((double)tried / (2 * demand)), 1);
    }
    return demand < 0.25 && 2 * tried > size ? MIN(2 * size, MAX_BATCH_PATHS) : size;
}

static Tile bounds_of(PixelBatch batch)
{
    uint32_t left = UINT16_MAX, top = UINT16_MAX, right = 0, bottom = 0;
    for (size_t i = 0; i < batch.pixel_count; i++) {
        const uint32_t x = batch.pixels[i] & UINT16_MAX, y = batch.pixels[i] >> 16;
        left = MIN(left, x);
        top = MIN(top, y);
        right = MAX(right, x);
        bottom = MAX(bottom, y);
    }
    return (Tile){.x = left, .y = top, .width = right - left + 1, .height = bottom - top + 1};
}

static bool keep_sums(PagingDevice *paging, Attempt *attempt, Error *error)
{
    const Tile tile = paging->whole.tile, part = attempt->tile;
    const size_t first = (size_t)(part.y - tile.y) * tile.width + part.x - tile.x;
    const size_t sums = paging->sums.count;
    return ARRAY_RESIZE(&paging->film, (size_t)tile.width * tile.height * sums, error) &&
           attempt_collect(attempt, (HostSums){paging->film.items + first * sums, tile.width, NULL},
                           error);
}

/* Leaves in the batch those pixels whose tiles did not fit. */
static bool trace_while_it_fits(PagingDevice *paging, PixelBatch *batch, Error *error)
{
    Attempt *attempt = &paging->batch;
    const Work work = {0, batch->pixel_count, batch->first_sample, batch->sample_count};
    const uint64_t paths = (uint64_t)work.pixel_count * work.sample_count;
    if (!attempt_begin(attempt, bounds_of(*batch), batch->pixels, batch->pixel_count, error) ||
        !attempt_submit(attempt, work, error) || !attempt_settle(attempt, error) ||
        !keep_sums(paging, attempt, error)) {
        return false;
    }
    paging->batch_paths = next_batch_size(paging->batch_paths, paths, attempt->demand);
    batch->pixel_count = (uint32_t)attempt->spoiled_pixels.count;
    for (size_t i = 0; i < batch->pixel_count; i++) {
        batch->pixels[i] = attempt->spoiled_pixels.items[i];
    }
    return !batch->pixel_count || paths > 1 || fail_too_small(&paging->cache, error);
}

/* NOLINTNEXTLINE(misc-no-recursion): each call has at most half of its caller's paths. */
static bool trace_all(PagingDevice *paging, PixelBatch rest, Error *error)
{
    bool ok = true;
    while (ok && rest.pixel_count && rest.sample_count) {
        PixelBatch part = rest;
        uint32_t only_pixel = rest.pixels[0];
        if (rest.sample_count > paging->batch_paths) {
            part = (PixelBatch){&only_pixel, 1, rest.first_sample, rest.sample_count / 2};
            ok = trace_all(paging, part, error);
            part.first_sample += part.sample_count;
            part.sample_count = rest.sample_count - part.sample_count;
            ok = ok && trace_all(paging, part, error);
        } else {
            part.pixel_count =
                (uint32_t)MIN(paging->batch_paths / rest.sample_count, rest.pixel_count);
            PixelBatch left = part;
            ok = trace_while_it_fits(paging, &left, error) &&
                 (!left.pixel_count || trace_all(paging, left, error));
        }
        rest.pixels += part.pixel_count;
        rest.pixel_count -= part.pixel_count;
    }
    return ok;
}

/* The work counts through `pixels`, or with NULL through the whole tile. */
static bool trace_in_batches(PagingDevice *paging, const uint32_t *pixels, Work work, Error *error)
{
    if (!ARRAY_RESIZE(&paging->pixels, work.pixel_count, error)) {
        return false;
    }
    for (uint32_t i = 0; i < work.pixel_count; i++) {
        const uint32_t place = work.first_pixel + i;
        paging->pixels.items[i] = pixels ? pixels[place] : tile_pixel(paging->whole.tile, place);
    }
    const PixelBatch batch = {paging->pixels.items, work.pixel_count, work.first_sample,
                              work.sample_count};
    return trace_all(paging, batch, error);
}

/* Follows a settle. Moves the device's sums to our film, and makes up those that it lacks. */
static bool secure_sums(PagingDevice *paging, Error *error)
{
    Attempt *whole = &paging->whole;
    const size_t works = whole->works.count;
    bool ok = keep_sums(paging, whole, error);
    paging->is_batching = whole->spoiled_pixels.count > 0;
    for (size_t i = 0; ok && i < works; i++) {
        const Work lacking = attempt_spoiled_part(whole, whole->works.items[i]);
        ok = trace_in_batches(paging, whole->spoiled_pixels.items, lacking, error);
    }
    return ok;
}

/* A repeat takes all of a pixel's samples that are on the device. Once tiles are evicted, a pixel
 * may be spoiled again and again, so then its samples are moved off. */
static bool submit_and_load(PagingDevice *paging, Work work, Error *error)
{
    Attempt *whole = &paging->whole;
    double spoilage = 0;
    if (!attempt_submit(whole, work, error) || !attempt_load_tiles(whole, &spoilage, error)) {
        return false;
    }
    const uint64_t paths = (uint64_t)work.pixel_count * work.sample_count;
    paging->paths_seen += paths;
    paging->batch_paths = next_batch_size(paging->batch_paths, paths, whole->demand);
    if (spoilage <= TOLERATED_SPOILAGE && whole->demand <= 1) {
        return true;
    }
    return paging->cache.has_evicted || whole->demand > 1
               ? attempt_settle(whole, error) && secure_sums(paging, error)
               : attempt_repeat(whole, error);
}

static bool submit(Device *base, Work work, Error *error)
{
    PagingDevice *paging = (PagingDevice *)base;
    const Attempt *whole = &paging->whole;
    if (paging->cache.never_misses) {
        Device *device = paging->cache.device;
        return device->functions->submit(device, work, error) &&
               tile_cache_check(&paging->cache, error);
    }
    while (work.sample_count && !paging->is_batching) {
        const uint64_t samples = SAMPLE_GROWTH * paging->paths_seen / whole->pixel_count;
        Work piece = work;
        piece.sample_count = (uint32_t)MIN(MAX(samples, 1), work.sample_count);
        if (!submit_and_load(paging, piece, error)) {
            return false;
        }
        work.first_sample += piece.sample_count;
        work.sample_count -= piece.sample_count;
    }
    return !work.sample_count || trace_in_batches(paging, whole->pixels, work, error);
}

static bool begin_tile(Device *base, Tile tile, const uint32_t *pixels, size_t pixel_count,
                       Error *error)
{
    PagingDevice *paging = (PagingDevice *)base;
    if (memcmp(&tile, &paging->whole.tile, sizeof tile) != 0) {
        paging->paths_seen = 0;
    }
    paging->film.count = 0;
    paging->is_batching = false;
    return attempt_begin(&paging->whole, tile, pixels, pixel_count, error);
}

static bool collect(Device *base, HostSums host, Error *error)
{
    PagingDevice *paging = (PagingDevice *)base;
    Attempt *whole = &paging->whole;
    if (!paging->is_batching) {
        if (!paging->cache.never_misses && !attempt_settle(whole, error)) {
            return false;
        }
        if (!paging->film.count && !whole->spoiled_pixels.count) {
            return attempt_collect(whole, host, error);
        }
        if (!secure_sums(paging, error)) {
            return false;
        }
    }
    /* Batches leave the device on tiles of their own. This keeps the items of our film. */
    if (!begin_tile(base, whole->tile, whole->pixels, whole->pixel_count, error)) {
        return false;
    }
    film_sums_add(host, paging->film.items, whole->tile, paging->sums,
                  paging->cache.device->host_threads);
    return true;
}

static bool refresh(Device *base, const CompiledScene *compiled, Error *error)
{
    PagingDevice *paging = (PagingDevice *)base;
    TileCache *cache = &paging->cache;
    paging->paths_seen = 0;
    cache->scene.params.camera = compiled->params.camera;
    return cache->device->functions->refresh(cache->device, &cache->scene, error);
}

void paging_release(Device **front, const Device *device)
{
    if (*front && *front != device) {
        PagingDevice *paging = (PagingDevice *)*front;
        tile_cache_release(&paging->cache);
        ARRAY_FREE(&paging->film);
        attempt_release(&paging->whole);
        attempt_release(&paging->batch);
        ARRAY_FREE(&paging->pixels);
        memory_free(paging);
    }
    *front = NULL;
}

bool paging_load(Device **front, Device *device, const CompiledScene *compiled, Error *error)
{
    static const DeviceFunctions functions = {
        .begin_tile = begin_tile, .submit = submit, .collect = collect, .refresh = refresh};
    paging_release(front, device);
    if (!compiled->paged.page_count || !device->memory_bytes) {
        *front = device->functions->load(device, compiled, error) ? device : NULL;
        return *front != NULL;
    }
    PagingDevice *paging = NEW(PagingDevice, 1, error);
    if (!paging) {
        return false;
    }
    paging->sums = pixel_sums(&compiled->params.film, compiled->needs.features);
    paging->batch_paths = MAX_BATCH_PATHS;
    paging->whole.cache = paging->batch.cache = &paging->cache;
    paging->base.functions = &functions;
    *front = &paging->base;
    if (!tile_cache_create(&paging->cache, device, compiled, error) ||
        !device->functions->load(device, &paging->cache.scene, error) ||
        !tile_cache_preload(&paging->cache, error)) {
        paging_release(front, device);
        return false;
    }
    return true;
}

/* Queries have no pixels of their own, and all mark the first. */
bool paging_evaluate(Device *device, const CompiledScene *compiled, const ShaderQuery *queries,
                     size_t count, float *results, Error *error)
{
    if (!compiled->paged.page_count) {
        return device->functions->evaluate(device, compiled, queries, count, results, error);
    }
    TileCache cache;
    bool ok = tile_cache_create(&cache, device, compiled, error);
    for (uint64_t done = 0, size = count; ok && done < count;) {
        const size_t part = MIN(size, count - done);
        double demand = 0;
        ok = device->functions->evaluate(device, &cache.scene, queries + done, part,
                                         results + 3 * done, error);
        done += tile_cache_is_spoiled(&cache, 0) ? 0 : part;
        ok = ok && tile_cache_forget_spoiled(&cache, 1, error) &&
             tile_cache_update(&cache, &demand, error) &&
             (demand <= 1 || part > 1 || fail_too_small(&cache, error));
        size = next_batch_size(size, part, demand);
    }
    tile_cache_release(&cache);
    return ok;
}
