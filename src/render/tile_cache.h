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
    uint32_t hand; /* The slot that is next to be considered for eviction. */
    UintArray absent_pages;
    uint8_t *staging; /* Tiles on their way to a device that is not the CPU. */
    pthread_mutex_t slot_lock, page_locks[PAGE_LOCKS]; /* For the CPU's threads. */
    Error failure;                                     /* Of one of them. */
} TileCache;

/* Release it whether or not this succeeds. */
bool tile_cache_create(TileCache *cache, Device *device, const CompiledScene *compiled,
                       Error *error);
void tile_cache_release(TileCache *cache);

/* Whether every path gets its tiles at once, unless one cannot be read. */
bool tile_cache_never_misses(const TileCache *cache);

/* Fails if a CPU thread could not read a tile. */
bool tile_cache_check(const TileCache *cache, Error *error);

/* Once the device's paths have ended, learns what they wanted. `pixels` are those of its film. */
bool tile_cache_fetch_marks(TileCache *cache, size_t pixels, Error *error);

/* By the pixel's place in the device's film. */
bool tile_cache_is_spoiled(const TileCache *cache, size_t place);

/* Follows a fetch. Loads the absent tiles that were wanted, as far as that evicts no wanted one,
 * and clears the marks. `demand` is how many times over the wanted tiles would fill the cache. */
bool tile_cache_update(TileCache *cache, size_t pixels, double *demand, Error *error);

#endif
