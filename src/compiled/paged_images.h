/* Images that are not in `texels`, but are read a tile at a time while the scene renders. */
#ifndef CLEAVE_COMPILED_PAGED_IMAGES_H
#define CLEAVE_COMPILED_PAGED_IMAGES_H

#include "base/array.h"
#include "kernel/data/texture_tiles.h"

/* The tiles of one image, level after level and row after row. */
typedef struct TileSource TileSource;
struct TileSource {
    /* Fills TILE_BYTES. Any thread may call it. */
    bool (*read)(TileSource *source, uint32_t tile, void *texels, Error *error);
    void (*destroy)(TileSource *source);
    uint32_t levels;
    bool rounds_down; /* The sides of its levels; else they are as `mip_size` gives them. */
};

typedef struct PagedImage {
    uint32_t first_page;
    TileSource *source; /* The compile cache owns it. */
} PagedImage;

typedef struct PagedImages {
    ARRAY(PagedImage) images; /* In the order of their pages. */
    uint32_t page_count;

    /* These are set only in the copy of a compiled scene that one device gets. */
    uint64_t cache_bytes, table_bytes; /* The second counts all that comes before the slots. */
    uint32_t *cache; /* The CPU's is in the host's memory; other devices make their own. */
    TileLoader loader;
} PagedImages;

bool paged_images_read(const PagedImages *paged, uint32_t page, void *texels, Error *error);

#endif
