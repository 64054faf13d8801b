/* What every kind of device does when it is asked to collect. */
#ifndef CLEAVE_DEVICE_FILM_SUMS_H
#define CLEAVE_DEVICE_FILM_SUMS_H

#include "kernel/data/film.h"

#include <stddef.h>
#include <stdint.h>

typedef struct PixelSums {
    uint32_t count;
    uint32_t plain; /* Those that come after these are Cryptomatte's slots. */
} PixelSums;

PixelSums pixel_sums(const FilmParams *layout, uint64_t features);

/* Adds a tile's film to the host's, whose rows are `row_pixels` apart. A plain sum stops at the
 * largest instead of wrapping round. Slots are added by name, and if a pixel's are full, the name
 * with the least weight gives way. */
void film_sums_add(int64_t *sums, size_t row_pixels, const int64_t *added, Tile tile,
                   PixelSums pixel, int threads);

#endif
