/* A texture's tiles straight from the tiles and mip levels of its .tx file. */
#ifndef CLEAVE_COMPILE_TEXTURE_TX_TILES_H
#define CLEAVE_COMPILE_TEXTURE_TX_TILES_H

#include "compile/texture/packing.h"
#include "compiled/paged_images.h"

/* NULL if the picture cannot be read in that way, and must be cut into tiles like any other. The
 * texels are of `recipe_form`. `digest` stands for them, though few have been read. */
TileSource *tx_tiles_open(const TextureRecipe *recipe, uint64_t *digest);

#endif
