/* An image's tiles in the disk cache. They are made once, and again if they turn out damaged. */
#ifndef CLEAVE_COMPILE_TEXTURE_TILE_FILE_H
#define CLEAVE_COMPILE_TEXTURE_TILE_FILE_H

#include "compile/texture/tiling.h"
#include "compiled/paged_images.h"

typedef struct TileFileInfo {
    TilingHeader header;
    bool was_made;    /* Else the cache had it. */
    bool was_refused; /* The cache cannot be written, so the tiles stay in memory. */
} TileFileInfo;

/* `key` stands for all of the recipe. The tiles of bare pixels stay in memory. */
TileSource *tile_file_open(const TextureRecipe *recipe, bool has_mips, uint64_t key, int threads,
                           TileFileInfo *info, Error *error);

/* Removes the files that no render has used for two weeks, and others while there are too many. */
bool tile_files_prune(const Log *log, Error *error);

#endif
