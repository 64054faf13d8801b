/* The tiles of paged textures that one device holds; kernel/data/texture_tiles.h has the layout. */
#ifndef CLEAVE_RENDER_TILE_CACHE_H
#define CLEAVE_RENDER_TILE_CACHE_H

#include "device/device.h"

#include <pthread.h>

enum { PAGE_LOCKS = 64 };

/* It must not move. */
typedef struct TileCache {
    Device *device;
    CompiledScene scene; /* What the device is to load: the compiled scene, with this cache. */
    uint32_t *words;   /* The CPU's whole cache. For other devices, a copy of all but the slots. */
    size_t first_slot; /* In bytes. */
    UintArray page_of_slot; /* NONE for a free one. */
    UintArray free_slots;
    uint32_t hand;          /* The slot that is next to be considered for eviction. */
    UintArray absent_pages; /* Of the last update. */
    bool never_misses;      /* Every path gets its tiles at once, unless one cannot be read. */
    bool has_evicted;
    uint8_t *staging; /* Tiles on their way to a device that is not the CPU. */
    pthread_mutex_t slot_lock, page_locks[PAGE_LOCKS]; /* For the CPU's threads. */
    Error failure;                                     /* Of one of them. */
} TileCache;

/* Release it whether or not this succeeds. */
bool tile_cache_create(TileCache *cache, Device *device, const CompiledScene *compiled,
                       Error *error);
void tile_cache_release(TileCache *cache);

/* Follows the device's load. Textures so small that misses would cost more are loaded whole. */
bool tile_cache_preload(TileCache *cache, Error *error);

/* Fails if a CPU thread could not read a tile. */
bool tile_cache_check(const TileCache *cache, Error *error);

/* Loads the absent tiles that were wanted since the last update, as far as that evicts no wanted
 * one. `demand` is how many times over the wanted tiles would fill the cache. Paths may be in
 * flight, since none keeps a tile from one launch to the next. */
bool tile_cache_update(TileCache *cache, double *demand, Error *error);

/* Learns which of the `pixels` of the device's film are spoiled so far. */
bool tile_cache_count_spoiled(TileCache *cache, size_t pixels, size_t *count, Error *error);

/* Follows a count, unless the device is the CPU. `place` is the pixel's in the device's film. */
static inline bool tile_cache_is_spoiled(const TileCache *cache, size_t place)
{
    const TileCacheParams *layout = &cache->scene.params.tile_cache;
    return ((const uint8_t *)cache->words)[layout->spoiled_pixels + (place & layout->pixel_mask)];
}

/* No path may be in flight. */
bool tile_cache_forget_spoiled(TileCache *cache, size_t pixels, Error *error);

#endif
