/* The film: for each pixel, a row of 64-bit fixed-point sums. Integer sums do not depend on the
 * order of their terms, so a render repeats bit for bit however its work is shared out. */
#ifndef CLEAVE_KERNEL_DATA_FILM_H
#define CLEAVE_KERNEL_DATA_FILM_H

#include "kernel/data/scalars.h"

#define FILM_ONE 16777216.0f /* 2^24 */
#define FILM_LARGEST 1.3e8f  /* A term's limit: FILM_BATCH of them stay under 2^63. */
enum { FILM_BATCH = 4096 };  /* The most samples that a device adds before it is emptied. */

/* A Cryptomatte is a few slots, each a name's hash in its high half and a weight in its low half.
 * They are not plain sums: the host adds them up by name. */
enum { MATTE_SLOTS = 16, MATTE_ONE = 255, MATTE_COUNT = 3 };

/* Vectors are the mean of those among the first MOTION_SAMPLES that hit a surface. Each of them
 * adds 1 << MOTION_COUNT_SHIFT to the sums too, so that no other pass has to count them. */
enum { MOTION_SAMPLES = 1024, MOTION_COUNT_SHIFT = 52, MOTION_LARGEST = 100000 };

/* X(name, sums a pixel). COMBINED is red, green, blue and transparency (1 - alpha). LIGHT_GROUPS
 * and AOVS have that many sums for each of their names. The second of GUIDE_DEPTH counts the camera
 * rays that reached the world, and that of VOLUME_MAJORANT those that met a volume.
 *
 * Shadow catchers are holes in COMBINED. CAUGHT is their light, with the transparency of the whole
 * scene; BARE is their light if nothing else were there; BACKDROP is the world behind them. */
#define FILM_PASSES(X)             \
    X(COMBINED, 4)                 \
    X(CAUGHT, 4)                   \
    X(BARE, 3)                     \
    X(BACKDROP, 3)                 \
    X(BVH_STEPS, 1)                \
    X(TRIANGLE_TESTS, 1)           \
    X(INSTANCES_ENTERED, 1)        \
    X(BOUNCES, 1)                  \
    X(DEPTH, 1)                    \
    X(POSITION, 3)                 \
    X(OBJECT_INDEX, 1)             \
    X(MATERIAL_INDEX, 1)           \
    X(MOTION, 4)                   \
    X(MIST, 1)                     \
    X(NORMAL, 3)                   \
    X(ROUGHNESS, 1)                \
    X(UV, 3)                       \
    X(DIFFUSE_COLOR, 3)            \
    X(GLOSSY_COLOR, 3)             \
    X(TRANSMISSION_COLOR, 3)       \
    X(DIFFUSE_DIRECT, 3)           \
    X(DIFFUSE_INDIRECT, 3)         \
    X(GLOSSY_DIRECT, 3)            \
    X(GLOSSY_INDIRECT, 3)          \
    X(TRANSMISSION_DIRECT, 3)      \
    X(TRANSMISSION_INDIRECT, 3)    \
    X(VOLUME_DIRECT, 3)            \
    X(VOLUME_INDIRECT, 3)          \
    X(EMISSION, 3)                 \
    X(ENVIRONMENT, 3)              \
    X(OCCLUSION, 3)                \
    X(GUIDE_ALBEDO, 3)             \
    X(GUIDE_NORMAL, 3)             \
    X(LIGHT_GROUPS, 3)             \
    X(AOVS, 4)                     \
    X(MATTE_OBJECT, MATTE_SLOTS)   \
    X(MATTE_MATERIAL, MATTE_SLOTS) \
    X(MATTE_ASSET, MATTE_SLOTS)    \
    X(GUIDE_SPECULAR, 3)           \
    X(GUIDE_ROUGHNESS, 1)          \
    X(GUIDE_DEPTH, 2)              \
    X(VOLUME_SCATTER, 3)           \
    X(VOLUME_TRANSMIT, 3)          \
    X(VOLUME_MAJORANT, 2)          \
    X(RENDER_TIME, 1)

#define DECLARE_PASS(name, sums) PASS_##name,
enum { FILM_PASSES(DECLARE_PASS) PASS_COUNT };

enum { BAKE_POINT_WORDS = 8 };

typedef struct FilmParams {
    uint stride;                 /* Sums a pixel. */
    uint offset[PASS_COUNT];     /* Within the row, or NONE. COMBINED is always first. */
    uint has_colors, has_guides; /* Any of the three colour passes; any of the denoiser's. */
    uint first_sample;           /* The one that writes the passes which are not averaged. */
    uint world;                  /* Its index in `objects`. */
    float pass_alpha_threshold;  /* A clearer surface is left out of depth, normals and the like. */
    float mist_start, mist_scale, mist_falloff;
    /* Where tables start in `programs`. */
    uint aovs, aov_count;     /* For each shader and each AOV, a program or NONE. */
    uint mattes[MATTE_COUNT]; /* For each object or shader, the hash of its name. */
    /* For each object, where its three maps into the camera's space are: before, now and after.
     * They are from its own space; but the world's, which all that stands still shares, are not. */
    uint motions;
    uint bake_map;     /* In `texels`: for each pixel an object, or NONE, and a triangle of it. */
    uint bakes_points; /* An entry has BAKE_POINT_WORDS: also u, v, and their slopes in x and y. */
    uint bake_view, bakes_tangent_space;
} FilmParams;

/* The rectangle of the picture that a device's film covers, row by row from the top. */
typedef struct Tile {
    uint x, y, width, height;
} Tile;

/* The first `count` of a list of pixels, in a tile's film of `stride` sums a pixel. */
typedef struct ListedSums {
    Tile tile;
    uint count, stride;
} ListedSums;

/* Added to a sample's number, this asks for its catcher-only path (see integrator/catcher.h). */
enum { SAMPLE_CATCHER_ONLY = 1 << 30 };

/* A run of a tile's pixels, in the order of film/pixel_order.h, and a run of samples of each. */
typedef struct Work {
    uint first_pixel, pixel_count;
    uint first_sample, sample_count;
} Work;

#endif
