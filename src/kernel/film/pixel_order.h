/* The order in which Work counts through a tile: strips of eight rows, each column by column, so
 * that a run of pixels is a compact block. Plain C, for the host too. */
#ifndef CLEAVE_KERNEL_FILM_PIXEL_ORDER_H
#define CLEAVE_KERNEL_FILM_PIXEL_ORDER_H

#include "kernel/data/film.h"

enum { STRIP_ROWS = 8 };

/* The pixel's place in the image, as x | y << 16. */
static inline uint tile_pixel(Tile tile, uint index)
{
    const uint top = index / (tile.width * STRIP_ROWS) * STRIP_ROWS;
    const uint rows = tile.height - top < STRIP_ROWS ? tile.height - top : STRIP_ROWS;
    const uint within = index - top * tile.width;
    return (tile.x + within / rows) | (tile.y + top + within % rows) << 16;
}

#endif
