/* What every kind of device does when it is asked to collect. */
#ifndef CLEAVE_DEVICE_FILM_SUMS_H
#define CLEAVE_DEVICE_FILM_SUMS_H

#include "compiled/host_sums.h"

/* Adds a tile's film to the host's. A plain sum stops at the largest instead of wrapping round.
 * Slots are added by name, and if a pixel's are full, the name with the least weight gives way. */
void film_sums_add(HostSums host, const int64_t *added, Tile tile, PixelSums pixel, int threads);

#endif
