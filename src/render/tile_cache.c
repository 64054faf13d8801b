/* Loads and evicts tiles. Eviction happens only between launches, so the kernel needs no
 * locks; it is by the clock algorithm, which spares what was last wanted. */
#include "render/tile_cache.h"

#include "base/parallel.h"

#include <string.h>

#define MAX_CACHE_BYTES (UINT64_C(4) << 30)
#define MAX_PRELOADED_BYTES (UINT64_C(64) << 20)

enum { MIN_SLOTS = 128, STAGED_TILES = 256, TILES_PER_TASK = 8, MAX_SPOILED_PIXELS = 1 << 22 };

typedef struct TileLoadJob {
    TileCache *cache;
    const uint32_t *pages;
    uint32_t slots[STAGED_TILES];
} TileLoadJob;

static bool is_on_host(const TileCache *cache)
{
    return !cache->device->functions->copy_tiles;
}

static uint8_t *byte_at(const TileCache *cache, size_t offset)
{
    return (uint8_t *)cache->words + offset;
}

static size_t slot_offset(const TileCache *cache, uint32_t slot)
{
    return cache->first_slot + (size_t)slot * TILE_BYTES;
}

static const TileCacheParams *layout_of(const TileCache *cache)
{
    return &cache->scene.params.tile_cache;
}

static bool copy_table(const TileCache *cache, size_t offset, size_t bytes, bool to_device,
                       Error *error)
{
    Device *device = cache->device;
    return is_on_host(cache) ||
           device->functions->copy_tiles(device, offset, byte_at(cache, offset), bytes, to_device,
                                         error);
}

static void enter_page(TileCache *cache, uint32_t page, uint32_t slot)
{
    cache->page_of_slot.items[slot] = page;
    __atomic_store_n(&cache->words[page], (uint32_t)(slot_offset(cache, slot) / 4),
                     __ATOMIC_RELEASE);
}

static uint32_t take_slot(TileCache *cache)
{
    UintArray *free_slots = &cache->free_slots;
    pthread_mutex_lock(&cache->slot_lock);
    const uint32_t slot =
        free_slots->count && !cache->failure.status ? free_slots->items[--free_slots->count] : NONE;
    pthread_mutex_unlock(&cache->slot_lock);
    return slot;
}

/* For the CPU's threads. A failure counts as a miss, and the next update reports it. */
static uint32_t load_at_once(void *context, uint32_t page)
{
    TileCache *cache = context;
    pthread_mutex_t *page_lock = &cache->page_locks[page % PAGE_LOCKS];
    pthread_mutex_lock(page_lock);
    const uint32_t slot = cache->words[page] ? NONE : take_slot(cache);
    Error failure;
    if (slot != NONE && paged_images_read(&cache->scene.paged, page,
                                          byte_at(cache, slot_offset(cache, slot)), &failure)) {
        enter_page(cache, page, slot);
    } else if (slot != NONE) {
        pthread_mutex_lock(&cache->slot_lock);
        cache->failure = failure;
        pthread_mutex_unlock(&cache->slot_lock);
    }
    const uint32_t start = cache->words[page];
    pthread_mutex_unlock(page_lock);
    return start;
}

/* The film and the paths get half of what the rest of the scene leaves. Without mip levels they get
 * a quarter, since paths then want far more tiles. */
static size_t count_slots(const TileCache *cache)
{
#define ADD_BYTES(type, name) used += cache->scene.name.count * sizeof(type);
    uint64_t used = cache->first_slot;
    SCENE_ARRAYS(ADD_BYTES, ADD_BYTES)
    const Device *device = cache->device;
    const uint64_t quarters = cache->scene.paged.images.items[0].source->levels > 1 ? 2 : 3;
    const uint64_t room = (device->memory_bytes - MIN(used, device->memory_bytes)) / 4 * quarters;
    const uint64_t buffer = MIN(device->largest_buffer, MAX_CACHE_BYTES);
    const uint64_t slots = MIN(room, buffer - MIN(cache->first_slot, buffer)) / TILE_BYTES;
    return MIN(MAX(slots, MIN_SLOTS), cache->scene.paged.page_count);
}

bool tile_cache_create(TileCache *cache, Device *device, const CompiledScene *compiled,
                       Error *error)
{
    *cache = (TileCache){device, *compiled, .slot_lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < PAGE_LOCKS; i++) {
        cache->page_locks[i] = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    }
    const CameraParams *camera = &compiled->params.camera;
    const uint32_t pages = compiled->paged.page_count;
    uint32_t pixels = 1;
    while (pixels < MIN((uint64_t)camera->width * camera->height, MAX_SPOILED_PIXELS)) {
        pixels *= 2;
    }
    cache->scene.params.tile_cache = (TileCacheParams){4 * pages, 5 * pages, pixels - 1};
    cache->first_slot = ((size_t)5 * pages + pixels + 255) / 256 * 256;
    const size_t slots = count_slots(cache);
    cache->never_misses = is_on_host(cache) && slots == pages;
    PagedImages *paged = &cache->scene.paged;
    paged->table_bytes = cache->first_slot;
    paged->cache_bytes = slot_offset(cache, (uint32_t)slots);
    /* The system gives memory to a slot only when that is first used. */
    cache->words = memory_new(is_on_host(cache) ? paged->cache_bytes : cache->first_slot, 1, error);
    cache->staging = memory_new(is_on_host(cache) ? 0 : STAGED_TILES, TILE_BYTES, error);
    paged->cache = cache->words;
    paged->loader = (TileLoader){load_at_once, cache};
    const bool ok = cache->words && cache->staging &&
                    ARRAY_RESIZE(&cache->page_of_slot, slots, error) &&
                    ARRAY_RESIZE(&cache->free_slots, slots, error);
    for (size_t i = 0; ok && i < slots; i++) {
        cache->page_of_slot.items[i] = NONE;
        cache->free_slots.items[i] = (uint32_t)(slots - 1 - i);
    }
    return ok;
}

void tile_cache_release(TileCache *cache)
{
    memory_free(cache->words);
    memory_free(cache->staging);
    ARRAY_FREE(&cache->page_of_slot);
    ARRAY_FREE(&cache->free_slots);
    ARRAY_FREE(&cache->absent_pages);
}

bool tile_cache_check(const TileCache *cache, Error *error)
{
    return !cache->failure.status ||
           FAIL(error, cache->failure.status, "%s", cache->failure.message);
}

static size_t spoiled_bytes(const TileCache *cache, size_t pixels)
{
    return MIN(pixels, (size_t)layout_of(cache)->pixel_mask + 1);
}

bool tile_cache_count_spoiled(TileCache *cache, size_t pixels, size_t *count, Error *error)
{
    const size_t offset = layout_of(cache)->spoiled_pixels, bytes = spoiled_bytes(cache, pixels);
    if (!copy_table(cache, offset, bytes, false, error)) {
        return false;
    }
    const uint8_t *marks = byte_at(cache, offset);
    uint32_t marked = 0;
    for (size_t i = 0; i < bytes; i++) {
        marked += marks[i];
    }
    const size_t entries = (size_t)layout_of(cache)->pixel_mask + 1;
    const size_t pixels_per_entry = (pixels + entries - 1) / entries;
    *count = marked * pixels_per_entry;
    return true;
}

bool tile_cache_forget_spoiled(TileCache *cache, size_t pixels, Error *error)
{
    const size_t offset = layout_of(cache)->spoiled_pixels, bytes = spoiled_bytes(cache, pixels);
    memset(byte_at(cache, offset), 0, bytes);
    return copy_table(cache, offset, bytes, true, error);
}

static void evict(TileCache *cache, size_t wanted_free)
{
    const uint8_t *is_wanted = byte_at(cache, layout_of(cache)->wanted_pages);
    const size_t slots = cache->page_of_slot.count;
    for (size_t i = 0; i < slots && cache->free_slots.count < wanted_free; i++) {
        uint32_t *page = &cache->page_of_slot.items[cache->hand];
        if (*page != NONE && !is_wanted[*page]) {
            cache->words[*page] = 0;
            *page = NONE;
            cache->has_evicted = true;
            cache->free_slots.items[cache->free_slots.count++] = cache->hand;
        }
        cache->hand = (uint32_t)((cache->hand + 1) % slots);
    }
}

static bool read_tiles(void *context, size_t begin, size_t end, Error *error)
{
    const TileLoadJob *job = context;
    TileCache *cache = job->cache;
    bool ok = true;
    for (size_t i = begin; ok && i < end; i++) {
        uint8_t *texels = is_on_host(cache) ? byte_at(cache, slot_offset(cache, job->slots[i]))
                                            : cache->staging + i * TILE_BYTES;
        ok = paged_images_read(&cache->scene.paged, job->pages[i], texels, error);
    }
    return ok;
}

/* At most STAGED_TILES. Neighbouring slots go to the device in one copy. */
static bool load_tiles(TileCache *cache, const uint32_t *pages, size_t count, Error *error)
{
    TileLoadJob job = {.cache = cache, .pages = pages};
    for (size_t i = 0; i < count; i++) {
        job.slots[i] = cache->free_slots.items[--cache->free_slots.count];
    }
    Device *device = cache->device;
    bool ok = parallel_for(device->host_threads, count, TILES_PER_TASK, read_tiles, &job, error);
    for (size_t i = 0, first = 0; ok && i < count; i++) {
        enter_page(cache, pages[i], job.slots[i]);
        if (!is_on_host(cache) && (i + 1 == count || job.slots[i + 1] != job.slots[i] + 1)) {
            ok = device->functions->copy_tiles(device, slot_offset(cache, job.slots[first]),
                                               cache->staging + first * TILE_BYTES,
                                               (i + 1 - first) * TILE_BYTES, true, error);
            first = i + 1;
        }
    }
    return ok;
}

static bool list_absent_pages(TileCache *cache, size_t *wanted, Error *error)
{
    const uint8_t *marks = byte_at(cache, layout_of(cache)->wanted_pages);
    const uint8_t *end = marks + cache->scene.paged.page_count;
    cache->absent_pages.count = *wanted = 0;
    for (const uint8_t *at = marks; (at = memchr(at, 1, (size_t)(end - at))); at++, ++*wanted) {
        const uint32_t page = (uint32_t)(at - marks);
        if (!cache->words[page] && !ARRAY_PUSH(&cache->absent_pages, page, error)) {
            return false;
        }
    }
    return true;
}

/* As far as there are free slots. */
static bool load_absent_pages(TileCache *cache, Error *error)
{
    const UintArray *absent = &cache->absent_pages;
    const size_t count = MIN(absent->count, cache->free_slots.count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i += STAGED_TILES) {
        ok = load_tiles(cache, absent->items + i, MIN(count - i, STAGED_TILES), error);
    }
    return ok && (!count || copy_table(cache, 0, layout_of(cache)->wanted_pages, true, error));
}

bool tile_cache_preload(TileCache *cache, Error *error)
{
    const uint32_t pages = cache->scene.paged.page_count;
    if (cache->never_misses || pages > cache->page_of_slot.count ||
        pages > MAX_PRELOADED_BYTES / TILE_BYTES) {
        return true;
    }
    cache->never_misses = true;
    for (uint32_t page = 0; page < pages; page++) {
        if (!ARRAY_PUSH(&cache->absent_pages, page, error)) {
            return false;
        }
    }
    return load_absent_pages(cache, error);
}

bool tile_cache_update(TileCache *cache, double *demand, Error *error)
{
    const size_t slots = cache->page_of_slot.count;
    const size_t marks = layout_of(cache)->wanted_pages, pages = cache->scene.paged.page_count;
    size_t wanted = 0;
    if (!tile_cache_check(cache, error) || !copy_table(cache, marks, pages, false, error) ||
        !list_absent_pages(cache, &wanted, error)) {
        return false;
    }
    *demand = (double)wanted / (double)slots;
    /* The CPU's threads load tiles as they go, and need free slots for about as many again. */
    const bool keeps_room = is_on_host(cache) && !cache->never_misses;
    evict(cache, cache->absent_pages.count + (keeps_room ? wanted + slots / 8 : 0));
    memset(byte_at(cache, marks), 0, pages);
    return load_absent_pages(cache, error) && copy_table(cache, marks, pages, true, error);
}
