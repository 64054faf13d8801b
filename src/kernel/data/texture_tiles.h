/* How a paged texture is cut into tiles, and how a device holds some of them.
 *
 * Every tile has the same number of bytes, so that any tile fits any slot. Its last column and row
 * repeat the first ones of its neighbours, wrapping round the image, so that the four texels of a
 * bilinear look-up always lie in one tile. A page is a tile's number among all of the scene's. */
#ifndef CLEAVE_KERNEL_DATA_TEXTURE_TILES_H
#define CLEAVE_KERNEL_DATA_TEXTURE_TILES_H

#include "kernel/data/shader.h"

enum { TILE_BYTES = 128 * 128, MAX_TEXTURE_PAGES = 1 << 26 };

/* In texels, without the repeated column or row. */
static inline uint tile_width(uint format)
{
    return (128U >> (texel_shift(format) / 2)) - 1;
}

static inline uint tile_height(uint format)
{
    return (128U >> ((texel_shift(format) + 1) / 2)) - 1;
}

/* `texel / tile_side`, without a division. It is exact for any side of a picture. */
static inline uint tile_of_texel(uint texel, uint tile_side)
{
    const uint inverse = tile_side == 127  ? 0xffffffffU / 127 + 1
                         : tile_side == 63 ? 0xffffffffU / 63 + 1
                                           : 0xffffffffU / 31 + 1;
    return (uint)((ulong)texel * inverse >> 32);
}

static inline uint tiles_across(uint width, uint format)
{
    return tile_of_texel(width - 1, tile_width(format)) + 1;
}

static inline uint tile_count(uint width, uint height, uint format)
{
    return tiles_across(width, format) * ((height - 1) / tile_height(format) + 1);
}

static inline uint mip_size(uint size, uint level)
{
    return ((size - 1) >> level) + 1;
}

/* The tile cache is one buffer of words. It starts with the page table, which gives the word where
 * each page's tile starts, or 0 if it is absent. The slots come last. Between them lie two tables
 * of bytes that the kernel sets to 1 and the host clears; these are their offsets in bytes. */
typedef struct TileCacheParams {
    uint wanted_pages;
    uint spoiled_pixels; /* Those with a path that wanted an absent tile, by place in the film. */
    uint pixel_mask;     /* In a larger film, pixels share entries. */
} TileCacheParams;

#ifndef __OPENCL_C_VERSION__
/* A CPU can wait for a tile. `load` enters it in the page table and returns the entry, or else 0.
 */
typedef struct TileLoader {
    uint (*load)(void *context, uint page);
    void *context;
} TileLoader;
#endif

#endif
