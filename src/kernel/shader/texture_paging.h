/* Finding a texel of a paged texture: the mip level, and the tile in the device's cache. */
#ifndef CLEAVE_KERNEL_SHADER_TEXTURE_PAGING_H
#define CLEAVE_KERNEL_SHADER_TEXTURE_PAGING_H

#include "kernel/geometry/shade_point.h"

INLINE bool is_paged(const KernelScene *scene, TextureData texture)
{
    return HAS(scene, FEATURE_PAGED_TEXTURES) && (texture.format & TEXTURE_PAGED);
}

/* As in Cycles, the level whose texels are nearest in size to the footprint's narrower side, or to
 * a sixteenth of its wider one. `spread` is that of u and v; see FOOTPRINT_SOCKETS. */
INLINE TextureData mip_level(const KernelScene *scene, TextureData texture, float2 spread)
{
    if (!is_paged(scene, texture)) {
        return texture;
    }
    const float across = spread.x * square((float)texture.width);
    const float up = spread.y * square((float)texture.height);
    const float area = fmax(fmax(fmin(across, up), fmax(across, up) * (1.0f / 256)), 1.0f);
    const uint level = ((as_uint(area) >> 23) - 126) / 2; /* Half its log2, rounded. */
    const uint last = (texture.format >> TEXTURE_LEVEL_SHIFT) & TEXTURE_LEVEL_MASK;
    return scene->textures[texture.offset + min(level, last)];
}

/* The word of the tile cache where a page's tile starts. If it is absent that is 0, and the host
 * will load it and trace the pixel's paths again. */
INLINE uint find_tile(const KernelScene *scene, uint page, uint pixel)
{
    CONSTANT const TileCacheParams *layout = &scene->params->tile_cache;
    GLOBAL uchar *marks = (GLOBAL uchar *)scene->tile_cache;
    if (!marks[layout->wanted_pages + page]) { /* Stores would make threads fight for the line. */
        marks[layout->wanted_pages + page] = 1;
    }
    uint start = scene->tile_cache[page];
#if IS_NATIVE
    start = start ? start : scene->tile_loader.load(scene->tile_loader.context, page);
#endif
    if (!start) {
        const uint place =
            ((pixel >> 16) - scene->tile.y) * scene->tile.width + (pixel & 0xffffU) - scene->tile.x;
        marks[layout->spoiled_pixels + (place & layout->pixel_mask)] = 1;
    }
    return start;
}

#endif
