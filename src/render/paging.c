/* A device in front of another, which repeats the work that absent tiles have spoiled. */
#include "render/paging.h"

#include "kernel/film/pixel_order.h"
#include "render/tile_cache.h"

#include <string.h>

#define MAX_BATCH_PATHS (UINT64_C(1) << 40)

typedef struct PagingDevice {
    Device base;
    TileCache cache;
    uint64_t batch_paths; /* So many at once are expected to find room for their tiles. */
    PixelSums sums;
    Tile tile;
    const uint32_t *tile_pixels; /* As in begin_tile. */
    ARRAY(int64_t) film;         /* Of the tile. */
    ARRAY(int64_t) batch_film;
    UintArray pixels; /* Of one submit. */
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

static size_t place_in(Tile tile, uint32_t pixel)
{
    return (size_t)((pixel >> 16) - tile.y) * tile.width + (pixel & UINT16_MAX) - tile.x;
}

/* Keeps the sums of the pixels that found all their tiles, and leaves the others in the batch. */
static bool trace_once(PagingDevice *paging, PixelBatch *batch, double *demand, Error *error)
{
    TileCache *cache = &paging->cache;
    Device *device = cache->device;
    const PixelSums sums = paging->sums;
    const Tile box = bounds_of(*batch);
    const size_t area = (size_t)box.width * box.height;
    const Work work = {.pixel_count = batch->pixel_count,
                       .first_sample = batch->first_sample,
                       .sample_count = batch->sample_count};
    paging->batch_film.count = 0;
    if (!ARRAY_RESIZE(&paging->batch_film, area * sums.count, error) ||
        !device->functions->begin_tile(device, box, batch->pixels, batch->pixel_count, error) ||
        !device->functions->submit(device, work, error) ||
        !device->functions->collect(device, (HostSums){paging->batch_film.items, box.width, NULL},
                                    error) ||
        !tile_cache_fetch_marks(cache, area, error)) {
        return false;
    }
    batch->pixel_count = 0;
    for (size_t i = 0; i < work.pixel_count; i++) {
        const uint32_t pixel = batch->pixels[i];
        if (tile_cache_is_spoiled(cache, place_in(box, pixel))) {
            batch->pixels[batch->pixel_count++] = pixel;
        } else {
            int64_t *kept = paging->film.items + place_in(paging->tile, pixel) * sums.count;
            film_sums_add((HostSums){kept, 1, NULL},
                          paging->batch_film.items + place_in(box, pixel) * sums.count,
                          (Tile){.width = 1, .height = 1}, sums, 1);
        }
    }
    return tile_cache_update(cache, area, demand, error);
}

/* While the tiles fit, none that was wanted is evicted, so each round takes every path further. */
static bool trace_while_it_fits(PagingDevice *paging, PixelBatch *batch, Error *error)
{
    for (double demand = 0; batch->pixel_count && demand <= 1;) {
        const uint64_t paths = (uint64_t)batch->pixel_count * batch->sample_count;
        if (!trace_once(paging, batch, &demand, error)) {
            return false;
        }
        if (demand > 1 && paths == 1) {
            return fail_too_small(&paging->cache, error);
        }
        paging->batch_paths = next_batch_size(paging->batch_paths, paths, demand);
    }
    return true;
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

static bool trace_work(PagingDevice *paging, Work work, Error *error)
{
    if (!ARRAY_RESIZE(&paging->pixels, work.pixel_count, error)) {
        return false;
    }
    for (uint32_t i = 0; i < work.pixel_count; i++) {
        const uint32_t place = work.first_pixel + i;
        paging->pixels.items[i] =
            paging->tile_pixels ? paging->tile_pixels[place] : tile_pixel(paging->tile, place);
    }
    const PixelBatch batch = {paging->pixels.items, work.pixel_count, work.first_sample,
                              work.sample_count};
    return trace_all(paging, batch, error);
}

/* Where a miss costs all of a pixel's samples, a few go ahead to bring in most of the tiles. */
static bool submit(Device *base, Work work, Error *error)
{
    PagingDevice *paging = (PagingDevice *)base;
    Work ahead = work;
    ahead.sample_count =
        paging->cache.device->functions->copy_tiles ? (work.sample_count + 4) / 8 : 0;
    work.first_sample += ahead.sample_count;
    work.sample_count -= ahead.sample_count;
    return (!ahead.sample_count || trace_work(paging, ahead, error)) &&
           trace_work(paging, work, error);
}

static bool begin_tile(Device *base, Tile tile, const uint32_t *pixels, size_t pixel_count,
                       Error *error)
{
    (void)pixel_count;
    PagingDevice *paging = (PagingDevice *)base;
    paging->tile = tile;
    paging->tile_pixels = pixels;
    paging->film.count = 0;
    return ARRAY_RESIZE(&paging->film, (size_t)tile.width * tile.height * paging->sums.count,
                        error);
}

static bool collect(Device *base, HostSums host, Error *error)
{
    (void)error;
    PagingDevice *paging = (PagingDevice *)base;
    film_sums_add(host, paging->film.items, paging->tile, paging->sums,
                  paging->cache.device->host_threads);
    memset(paging->film.items, 0, paging->film.count * sizeof *paging->film.items);
    return true;
}

/* A CPU with a slot for every tile waits for each, and so spoils no pixel. It needs no film of ours
 * beside its own. */
static bool begin_directly(Device *base, Tile tile, const uint32_t *pixels, size_t pixel_count,
                           Error *error)
{
    Device *device = ((PagingDevice *)base)->cache.device;
    return device->functions->begin_tile(device, tile, pixels, pixel_count, error);
}

static bool submit_directly(Device *base, Work work, Error *error)
{
    const TileCache *cache = &((PagingDevice *)base)->cache;
    return cache->device->functions->submit(cache->device, work, error) &&
           tile_cache_check(cache, error);
}

static bool collect_directly(Device *base, HostSums sums, Error *error)
{
    Device *device = ((PagingDevice *)base)->cache.device;
    return device->functions->collect(device, sums, error);
}

static bool refresh(Device *base, const CompiledScene *compiled, Error *error)
{
    TileCache *cache = &((PagingDevice *)base)->cache;
    cache->scene.params.camera = compiled->params.camera;
    return cache->device->functions->refresh(cache->device, &cache->scene, error);
}

void paging_release(Device **front, const Device *device)
{
    if (*front && *front != device) {
        PagingDevice *paging = (PagingDevice *)*front;
        tile_cache_release(&paging->cache);
        ARRAY_FREE(&paging->film);
        ARRAY_FREE(&paging->batch_film);
        ARRAY_FREE(&paging->pixels);
        memory_free(paging);
    }
    *front = NULL;
}

bool paging_load(Device **front, Device *device, const CompiledScene *compiled, Error *error)
{
    static const DeviceFunctions functions = {
        .begin_tile = begin_tile, .submit = submit, .collect = collect, .refresh = refresh};
    static const DeviceFunctions direct = {.begin_tile = begin_directly,
                                           .submit = submit_directly,
                                           .collect = collect_directly,
                                           .refresh = refresh};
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
    *front = &paging->base;
    if (!tile_cache_create(&paging->cache, device, compiled, error) ||
        !device->functions->load(device, &paging->cache.scene, error)) {
        paging_release(front, device);
        return false;
    }
    paging->base.functions = tile_cache_never_misses(&paging->cache) ? &direct : &functions;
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
        ok = ok && tile_cache_update(&cache, 1, &demand, error) &&
             (demand <= 1 || part > 1 || fail_too_small(&cache, error));
        size = next_batch_size(size, part, demand);
    }
    tile_cache_release(&cache);
    return ok;
}
