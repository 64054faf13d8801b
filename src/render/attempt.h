/* Work on a tile whose paths may want absent tiles of textures. The sums stay on the device, where
 * those of spoiled pixels are emptied and traced again. */
#ifndef CLEAVE_RENDER_ATTEMPT_H
#define CLEAVE_RENDER_ATTEMPT_H

#include "render/tile_cache.h"

typedef struct Attempt {
    TileCache *cache;
    Tile tile;
    const uint32_t *pixels; /* As in begin_tile. */
    size_t pixel_count;
    ARRAY(Work) works; /* Since the device's film was last empty. */
    /* Those that were last found spoiled: as x | y << 16, and as Work counts them. */
    UintArray spoiled_pixels, spoiled_places;
    double demand; /* The most that tile_cache_update has given since the last submit. */
} Attempt;

void attempt_release(Attempt *attempt);

/* These three are as the device's functions. Collecting must follow attempt_settle. */
bool attempt_begin(Attempt *attempt, Tile tile, const uint32_t *pixels, size_t pixel_count,
                   Error *error);
bool attempt_submit(Attempt *attempt, Work work, Error *error);
bool attempt_collect(Attempt *attempt, HostSums host, Error *error);

/* Loads what has been wanted so far, without waiting for the paths. If that was anything, `share`
 * is the part of the pixels that are spoiled, and otherwise 0. */
bool attempt_load_tiles(Attempt *attempt, double *share, Error *error);

/* Finishes the paths, loads what they wanted, and submits the spoiled pixels' work again. */
bool attempt_repeat(Attempt *attempt, Error *error);

/* Repeats until no pixel is spoiled, or until their tiles prove not to fit. Then they stay listed,
 * and their sums are empty. */
bool attempt_settle(Attempt *attempt, Error *error);

/* The part of `work` that is on spoiled pixels, counted through their list. */
Work attempt_spoiled_part(const Attempt *attempt, Work work);

#endif
