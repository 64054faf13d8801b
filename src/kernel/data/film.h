/* The film: for each pixel, a row of 64-bit fixed-point sums. Integer sums do not depend on the
 * order of their terms, so a render repeats bit for bit however its work is shared out. */
#ifndef CLEAVE_KERNEL_DATA_FILM_H
#define CLEAVE_KERNEL_DATA_FILM_H

#include "kernel/data/scalars.h"

#define FILM_ONE 16777216.0f /* 2^24 */
#define FILM_LARGEST 1.3e8f  /* A term's limit: FILM_BATCH of them stay under 2^63. */
enum { FILM_BATCH = 4096 };  /* The most samples that a device adds before it is emptied. */

/* X(name, sums a pixel). COMBINED is red, green, blue and transparency (1 - alpha). */
#define FILM_PASSES(X)      \
    X(COMBINED, 4)          \
    X(BVH_STEPS, 1)         \
    X(TRIANGLE_TESTS, 1)    \
    X(INSTANCES_ENTERED, 1) \
    X(BOUNCES, 1)

#define DECLARE_PASS(name, sums) PASS_##name,
enum { FILM_PASSES(DECLARE_PASS) PASS_COUNT };

typedef struct FilmParams {
    uint stride;             /* Sums a pixel. */
    uint offset[PASS_COUNT]; /* Within the row, or NONE. COMBINED is always first. */
} FilmParams;

/* The rectangle of the picture that a device's film covers, row by row from the top. */
typedef struct Tile {
    uint x, y, width, height;
} Tile;

/* A run of a tile's pixels, in the order of film/pixel_order.h, and a run of samples of each. */
typedef struct Work {
    uint first_pixel, pixel_count;
    uint first_sample, sample_count;
} Work;

#endif
