/* The tiled form of an image, as the disk cache keeps it: a header, an index, and each tile
 * compressed by itself. Every part has a checksum, which also ties it to its key and place. */
#ifndef CLEAVE_COMPILE_TEXTURE_TILING_H
#define CLEAVE_COMPILE_TEXTURE_TILING_H

#include "base/array.h"
#include "compile/texture/packing.h"

typedef struct TilingHeader {
    uint64_t digest; /* Of the whole first level. */
    uint32_t width, height, format, levels;
    uint64_t checksum;
} TilingHeader;

/* One for each tile follows the header. */
typedef struct TileEntry {
    uint64_t offset, bytes, checksum;
} TileEntry;

/* Mip levels go down to the first that is a single tile. `tiling` must be empty. */
bool tiling_make(const TextureRecipe *recipe, bool has_mips, uint64_t key, int threads,
                 ByteArray *tiling, Error *error);

bool tiling_header_is_whole(const TilingHeader *header, uint64_t key);

/* Fills TILE_BYTES from the `entry->bytes` of `stored`. False if either is damaged, or if there is
 * no memory. */
bool tile_unpack(const TileEntry *entry, const uint8_t *stored, uint64_t key, uint32_t tile,
                 void *texels);

#endif
