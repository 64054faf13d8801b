/* Asks memory for a triangle's UVs and for an image's texels, as both tracing and shading do. */
#ifndef CLEAVE_KERNEL_NATIVE_PREFETCH_TEXELS_H
#define CLEAVE_KERNEL_NATIVE_PREFETCH_TEXELS_H

#include "kernel/geometry/triangle.h"
#include "kernel/shader/texture.h"

INLINE void prefetch_uv(const KernelScene *scene, uint object, uint primitive)
{
    const ObjectData *data = &FETCH(scene, objects, object);
    if (data->uv != NONE) {
        const uint first = data->uv + 6 * (primitive - data->first_primitive);
        PREFETCH(&FETCH(scene, attribute_values, first));
        PREFETCH(&FETCH(scene, attribute_values, first + 5));
    }
}

/* For bilinear filtering of an image that repeats. `shift` is the log2 of a texel's bytes. */
INLINE void prefetch_texels(const uint *texels, uint width, uint height, uint shift, float2 uv)
{
    const TexelPair x = repeating_pair(uv.x, width);
    const TexelPair y = repeating_pair(uv.y, height);
    const char *low = (const char *)texels + ((size_t)y.before * width << shift);
    const char *high = (const char *)texels + ((size_t)y.after * width << shift);
    PREFETCH(low + (x.before << shift));
    PREFETCH(low + (x.after << shift));
    PREFETCH(high + (x.before << shift));
    PREFETCH(high + (x.after << shift));
}

/* The texels that decide whether a ray gets through a triangle at (u, v). */
INLINE void prefetch_cutout(const KernelScene *scene, const CutoutData *cutout, uint object,
                            uint primitive, float2 place)
{
    const float2 uv = triangle_uv(scene, object, primitive, place.x, place.y);
    prefetch_texels(&FETCH(scene, texels, cutout->texels), cutout->width, cutout->height,
                    (uint)__builtin_ctz(cutout->texel_bytes),
                    vec2(cutout->to_u[0] * uv.x + cutout->to_u[1] * uv.y + cutout->to_u[2],
                         cutout->to_v[0] * uv.x + cutout->to_v[1] * uv.y + cutout->to_v[2]));
}

#endif
