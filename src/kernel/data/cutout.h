/* Cut-outs: shaders whose transparency is grey and depends on one channel of one image alone, as
 * leaves' and fences' do. Traversal evaluates them itself, with no shader program. */
#ifndef CLEAVE_KERNEL_DATA_CUTOUT_H
#define CLEAVE_KERNEL_DATA_CUTOUT_H

#include "kernel/data/scalars.h"

/* A table has the transparency at each level of the channel, from 0 to CUTOUT_LEVELS, and then
 * repeats the last. */
enum { CUTOUT_LEVELS = 255, CUTOUT_TABLE_SIZE = CUTOUT_LEVELS + 2 };

/* There is one for each shader, if any is a cut-out. */
typedef struct ALIGNED CutoutData {
    uint width, height; /* Of the image. Zero unless the shader is a cut-out. */
    uint texels;        /* Where the image starts. */
    uint table;         /* In `programs`. */
    float to_u[3];      /* From the UV map's (u, v, 1) to the image's coordinates. */
    float clear_from;   /* The levels from this to `clear_to` are wholly transparent. */
    float to_v[3];
    float clear_to;
    uint texel_bytes, channel_byte; /* A texel's size, and where the channel is in it. */
    uint channel_mask;
    float to_level; /* CUTOUT_LEVELS over the mask. */
} CutoutData;

#endif
