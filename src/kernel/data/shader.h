/* Compiled shaders and their images. */
#ifndef CLEAVE_KERNEL_DATA_SHADER_H
#define CLEAVE_KERNEL_DATA_SHADER_H

#include "kernel/data/scalars.h"

enum {
    SHADER_HAS_SURFACE = 1 << 0,
    SHADER_HAS_VOLUME = 1 << 1,
    SHADER_EMITS = 1 << 2,
    SHADER_CONSTANT_EMISSION = 1 << 3,  /* `emission` is exact, so lights need not run it. */
    SHADER_TRANSPARENT_SHADOW = 1 << 4, /* Shadow rays must run it to learn what passes. */
    SHADER_BUMP_CORRECTION = 1 << 5,
    SHADER_HAS_BUMP = 1 << 6, /* Some closure may get a normal that is not the surface's. */
    SHADER_HETEROGENEOUS_VOLUME = 1 << 7, /* Its volume changes from place to place. */
    SHADER_LIGHTS_FRONT = 1 << 8,         /* Triangles are sampled as lights on this side. */
    SHADER_LIGHTS_BACK = 1 << 9,
    SHADER_TRANSPARENT = 1 << 10, /* Paths can pass through it, whatever its shadow. */
    SHADER_READS_IMAGES = 1 << 15 /* Its surface program does. */
};

/* Whether a shadow ray can get through. A bare volume's boundary is not a surface. */
static inline int shader_has_transparent_shadow(uint flags)
{
    return (flags & SHADER_TRANSPARENT_SHADOW) ||
           (flags & (SHADER_HAS_SURFACE | SHADER_HAS_VOLUME)) == SHADER_HAS_VOLUME;
}

/* The keys that hits are sorted by, for each stage. Where there are more shaders, like ones share.
 */
enum { NODE_STAGE_KEYS = 512, NODE_KEY_LIMIT = 2 * NODE_STAGE_KEYS, SURFACE_STAGE_KEYS = 64 };

/* A step is a rough unit of work: a node of a BVH, or a simple instruction of a shader. */
enum { RAY_STEPS = 100, MAX_PROGRAM_STEPS = 1 << 16 };

/* A program is an offset into `programs`, or NONE. */
typedef struct ALIGNED ShaderData {
    ushort flags;
    ushort surface_key;
    uint surface;
    /* A costly surface program makes all its values first, and leaves those that its closures read
     * in the first `node_values` slots. The split kernel runs that part in a node stage, sorted by
     * `node_key`. In any other program `closures` is `surface` and there are no such values. */
    uint closures;
    ushort node_values, node_key;
    uint volume;
    uint displacement;
    Stored3 emission; /* An estimate, unless SHADER_CONSTANT_EMISSION. */
    float pass_id;
    uint surface_steps, volume_steps;
} ShaderData;

/* How texels are stored: grey ones are opaque. Rows run from the bottom. */
enum {
    TEXELS_BYTE4,
    TEXELS_FLOAT4,
    TEXELS_SHORT4,
    TEXELS_BYTE,
    TEXELS_FLOAT,
    TEXELS_HALF4,
    TEXELS_HALF,
    TEXELS_SHORT
};

enum {
    TEXTURE_TEXELS = 7,
    TEXTURE_SRGB = 1 << 3,   /* Decoded after filtering, as in Cycles. */
    TEXTURE_PAGED = 1 << 4,  /* See texture_tiles.h. */
    TEXTURE_LEVEL_SHIFT = 8, /* There is the number of its last mip level. */
    TEXTURE_LEVEL_MASK = 31,
    TEXTURE_TILE_SHIFT = 16 /* Above this is its UDIM number, or 0. */
};

/* The log2 of a texel's bytes. `format` may have other TEXTURE_ bits. */
static inline uint texel_shift(uint format)
{
    return (0x11320342U >> (4 * (format & TEXTURE_TEXELS))) & 7; /* A digit for each format. */
}

typedef struct ALIGNED TextureData {
    uint width, height;
    uint format; /* TEXTURE_ */
    /* Of its first texel in `texels`. A paged texture gives the place in `textures` of the records
     * of its levels instead, and each of those gives its first page. */
    uint offset;
} TextureData;

#endif
