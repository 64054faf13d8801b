/* The transparency of a cut-out where a ray meets it. */
#ifndef CLEAVE_KERNEL_BVH_CUTOUT_H
#define CLEAVE_KERNEL_BVH_CUTOUT_H

#include "kernel/geometry/triangle.h"

INLINE float cutout_texel(const KernelScene *scene, const CutoutData *cutout, uint index)
{
    const uint byte = index * cutout->texel_bytes + cutout->channel_byte;
    const uint word = FETCH(scene, texels, cutout->texels + byte / 4);
    return (float)((word >> (byte % 4 * 8)) & cutout->channel_mask);
}

/* The image's channel at a triangle's (u, v), from 0 to CUTOUT_LEVELS: bilinear and repeating, as
 * the shader reads it. */
INLINE float cutout_level(const KernelScene *scene, const CutoutData *cutout, uint object,
                          uint primitive, float u, float v)
{
    const float2 uv = triangle_uv(scene, object, primitive, u, v);
    const float across = cutout->to_u[0] * uv.x + cutout->to_u[1] * uv.y + cutout->to_u[2];
    const float up = cutout->to_v[0] * uv.x + cutout->to_v[1] * uv.y + cutout->to_v[2];
    const float x = saturate(across - floor(across)) * (float)cutout->width + 0.5f;
    const float y = saturate(up - floor(up)) * (float)cutout->height + 0.5f;
    const uint column = (uint)x;
    const uint row = (uint)y;
    const uint left = (column ? column : cutout->width) - 1;
    const uint right = column < cutout->width ? column : 0;
    const uint below = ((row ? row : cutout->height) - 1) * cutout->width;
    const uint above = (row < cutout->height ? row : 0) * cutout->width;
    const float a = cutout_texel(scene, cutout, below + left);
    const float b = cutout_texel(scene, cutout, below + right);
    const float c = cutout_texel(scene, cutout, above + left);
    const float d = cutout_texel(scene, cutout, above + right);
    /* In this form, equal texels give exactly their own value. */
    const float low = a + (b - a) * (x - (float)column);
    const float high = c + (d - c) * (x - (float)column);
    return (low + (high - low) * (y - (float)row)) * cutout->to_level;
}

INLINE bool cutout_is_clear(const CutoutData *cutout, float level)
{
    return level >= cutout->clear_from && level <= cutout->clear_to;
}

INLINE float cutout_transparency(const KernelScene *scene, const CutoutData *cutout, float level)
{
    const uint index = (uint)level;
    const float before = as_float(scene->programs[cutout->table + index]);
    const float after = as_float(scene->programs[cutout->table + index + 1]);
    return before + (after - before) * (level - (float)index);
}

#endif
