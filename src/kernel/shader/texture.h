/* Reading and filtering textures. UV is (0, 0) at the bottom left and (1, 1) at the top right. */
#ifndef CLEAVE_KERNEL_SHADER_TEXTURE_H
#define CLEAVE_KERNEL_SHADER_TEXTURE_H

#include "kernel/shader/texel_color.h"
#include "kernel/shader/texture_paging.h"

/* A paged texture must have been narrowed to one tile. */
INLINE GLOBAL const uint *texel_word(const KernelScene *scene, TextureData texture, uint word)
{
    if (is_paged(scene, texture)) {
        return scene->tile_cache + (texture.offset + word);
    }
    return &FETCH(scene, texels, texture.offset + word);
}

/* From 0 to 255. */
INLINE float4 byte_texel(const KernelScene *scene, TextureData texture, uint index)
{
    const uint word = *texel_word(scene, texture, index);
    return vec4(word & 255, (word >> 8) & 255, (word >> 16) & 255, word >> 24);
}

INLINE float4 float_texel(const KernelScene *scene, TextureData texture, uint index)
{
    return *(GLOBAL const float4 *)texel_word(scene, texture, 4 * index);
}

/* From 0 to 255. */
INLINE float grey_texel(const KernelScene *scene, TextureData texture, uint index)
{
    return (float)((*texel_word(scene, texture, index / 4) >> (index % 4 * 8)) & 255);
}

INLINE float4 half_texel(const KernelScene *scene, TextureData texture, uint index)
{
    return load_half4(texel_word(scene, texture, 2 * index));
}

/* Of the formats that blend_texels has no case for. */
INLINE float4 rare_texel(const KernelScene *scene, TextureData texture, uint index)
{
    if (HAS(scene, FEATURE_16_BIT_TEXELS) && (texture.format & TEXTURE_TEXELS) >= TEXELS_HALF) {
        GLOBAL const ushort *sample =
            (GLOBAL const ushort *)texel_word(scene, texture, index / 2) + index % 2;
        const float grey = (texture.format & TEXTURE_TEXELS) == TEXELS_HALF
                               ? load_half(sample)
                               : (float)*sample * (1.0f / 65535.0f);
        return vec4(grey, grey, grey, 1);
    }
    if ((texture.format & TEXTURE_TEXELS) == TEXELS_SHORT4) {
        const uint low = *texel_word(scene, texture, 2 * index);
        const uint high = *texel_word(scene, texture, 2 * index + 1);
        return vec4(low & 0xffffU, low >> 16, high & 0xffffU, high >> 16) * (1.0f / 65535.0f);
    }
    const float grey = as_float(*texel_word(scene, texture, index));
    return vec4(grey, grey, grey, 1);
}

/* The two texels on either side of a place along one axis. */
typedef struct TexelPair {
    uint before, after;
    float weight; /* The later one's. */
} TexelPair;

INLINE TexelPair repeating_pair(float uv, uint size)
{
    const float scaled = saturate(fraction(uv)) * (float)size + 0.5f;
    const uint after = (uint)scaled;
    const TexelPair pair = {after ? after - 1 : size - 1, after < size ? after : 0,
                            scaled - (float)after};
    return pair;
}

/* Makes a pair count from the start of its tile, and gives the tile's number along the axis. The
 * texel that a pair wraps round to is repeated after the last. A mirrored pair runs backwards. */
INLINE uint enter_tile(TexelPair *pair, uint tile_size)
{
    const uint after = pair->before > pair->after + 1 ? pair->before + 1 : pair->after;
    const uint tile = tile_of_texel(min(pair->before, after), tile_size);
    pair->before -= tile * tile_size;
    pair->after = after - tile * tile_size;
    return tile;
}

/* The same along both axes of a level. Gives the tile's page. */
INLINE uint enter_page(TextureData level, TexelPair *x, TexelPair *y)
{
    const uint column = enter_tile(x, tile_width(level.format));
    const uint row = enter_tile(y, tile_height(level.format));
    return level.offset + row * tiles_across(level.width, level.format) + column;
}

/* The usual formats issue their four reads together. */
ALWAYS_INLINE float4 blend_texels(const KernelScene *scene, TextureData texture, TexelPair x,
                                  TexelPair y, uint pixel)
{
    if (is_paged(scene, texture)) {
        texture.offset = find_tile(scene, enter_page(texture, &x, &y), pixel);
        texture.width = tile_width(texture.format) + 1;
        if (!texture.offset) {
            /* As a colour or a normal, it sends the path on much as the true texel would. */
            return vec4(0.5f, 0.5f, 1, 1);
        }
    }
    const uint low = y.before * texture.width;
    const uint high = y.after * texture.width;
    if ((texture.format & TEXTURE_TEXELS) == TEXELS_BYTE4) {
        return mix(mix(byte_texel(scene, texture, low + x.before),
                       byte_texel(scene, texture, low + x.after), x.weight),
                   mix(byte_texel(scene, texture, high + x.before),
                       byte_texel(scene, texture, high + x.after), x.weight),
                   y.weight) *
               (1.0f / 255.0f);
    }
    if ((texture.format & TEXTURE_TEXELS) == TEXELS_FLOAT4) {
        return mix(mix(float_texel(scene, texture, low + x.before),
                       float_texel(scene, texture, low + x.after), x.weight),
                   mix(float_texel(scene, texture, high + x.before),
                       float_texel(scene, texture, high + x.after), x.weight),
                   y.weight);
    }
    if ((texture.format & TEXTURE_TEXELS) == TEXELS_BYTE) {
        const float grey = mix(mix(grey_texel(scene, texture, low + x.before),
                                   grey_texel(scene, texture, low + x.after), x.weight),
                               mix(grey_texel(scene, texture, high + x.before),
                                   grey_texel(scene, texture, high + x.after), x.weight),
                               y.weight) *
                           (1.0f / 255.0f);
        return vec4(grey, grey, grey, 1);
    }
    if (HAS(scene, FEATURE_16_BIT_TEXELS) && (texture.format & TEXTURE_TEXELS) == TEXELS_HALF4) {
        return mix(mix(half_texel(scene, texture, low + x.before),
                       half_texel(scene, texture, low + x.after), x.weight),
                   mix(half_texel(scene, texture, high + x.before),
                       half_texel(scene, texture, high + x.after), x.weight),
                   y.weight);
    }
    float4 sum = vec4(0, 0, 0, 0);
#pragma nounroll
    for (uint i = 0; i < 4; i++) {
        sum += rare_texel(scene, texture, (i & 2 ? high : low) + (i & 1 ? x.after : x.before)) *
               ((i & 1 ? x.weight : 1.0f - x.weight) * (i & 2 ? y.weight : 1.0f - y.weight));
    }
    return sum;
}

/* Repeating. */
INLINE float4 texture_bilinear(const KernelScene *scene, TextureData texture, float2 uv, uint pixel)
{
    return blend_texels(scene, texture, repeating_pair(uv.x, texture.width),
                        repeating_pair(uv.y, texture.height), pixel);
}

/* A place along an axis in texels, brought to within a few of the image's first period. */
INLINE float folded_place(float uv, uint size, uint extension)
{
    if (extension == EXTEND_PERIODIC) {
        uv = fmin(fraction(uv), BELOW_ONE);
    } else if (extension == EXTEND_MIRROR) {
        uv = 2.0f * fraction(0.5f * uv);
    }
    return fmin(fmax(uv * (float)size, -3.0f), 2.0f * (float)size + 3.0f);
}

/* The texel that stands at `index`, which is no more than a few beyond that period. */
INLINE uint extended_index(int index, int size, uint extension)
{
    if (extension == EXTEND_PERIODIC) {
        index += index < 0 ? size : index >= size ? -size : 0;
    } else if (extension == EXTEND_MIRROR) {
        index = min(index, 2 * size - 1 - index);
        index = max(index, -1 - index);
    }
    return (uint)clamp(index, 0, size - 1);
}

/* A cubic B-spline's four texels are two pairs, each blended linearly: Sigg and Hadwiger 2005,
 * "Fast Third-Order Texture Filtering". `share` is multiplied by the pair's total weight. */
INLINE TexelPair filter_pair(float place, uint size, uint interpolation, uint extension,
                             bool second, float *share)
{
    const float center = interpolation == INTERPOLATE_CLOSEST ? floor(place) : place - 0.5f;
    const float t = fraction(center);
    int first = (int)floor(center);
    float2 weights = vec2(1.0f - t, t);
    if (interpolation >= INTERPOLATE_CUBIC) {
        const float near = second ? 1.0f - t : t; /* From the pair's inner texel. */
        const float inner = (2.0f / 3.0f) + near * near * (0.5f * near - 1.0f);
        const float outer = square(1.0f - near) * (1.0f - near) * (1.0f / 6.0f);
        weights = vec2(second ? inner : outer, second ? outer : inner);
        first += second ? 1 : -1;
    }
    if (extension == EXTEND_BLACK) {
        weights *= vec2((uint)first < size, (uint)(first + 1) < size);
    }
    const float total = weights.x + weights.y;
    const TexelPair pair = {extended_index(first, (int)size, extension),
                            extended_index(first + 1, (int)size, extension),
                            fast_divide(weights.y, fmax(total, 1e-30f))};
    *share *= total;
    return pair;
}

/* Narrows a pair to one of its texels, and gives that one's weight. */
INLINE float pick_texel(TexelPair *pair, bool later)
{
    pair->before = pair->after = later ? pair->after : pair->before;
    return later ? pair->weight : 1.0f - pair->weight;
}

/* With a `decoding`, each of a blend's four texels is read and decoded alone. */
INLINE float4 texture_filtered(const KernelScene *scene, TextureData texture, float2 uv,
                               uint interpolation, uint extension, uint decoding, uint pixel)
{
    const uint shift = decoding ? 2 : 0;
    float4 sum = vec4(0, 0, 0, 0);
#pragma nounroll
    for (uint read = 0; read < (interpolation >= INTERPOLATE_CUBIC ? 4U : 1U) << shift; read++) {
        const uint i = read >> shift;
        TexelPair x = repeating_pair(uv.x, texture.width);
        TexelPair y = repeating_pair(uv.y, texture.height);
        float share = 1;
        if (interpolation != INTERPOLATE_LINEAR || extension != EXTEND_PERIODIC) {
            x = filter_pair(folded_place(uv.x, texture.width, extension), texture.width,
                            interpolation, extension, i & 1, &share);
            y = filter_pair(folded_place(uv.y, texture.height, extension), texture.height,
                            interpolation, extension, i & 2, &share);
        }
        if (decoding) {
            share *= pick_texel(&x, read & 1) * pick_texel(&y, read & 2);
        }
        float4 color = blend_texels(scene, texture, x, y, pixel);
        if (decoding) {
            color = decode_texel((GLOBAL const TexelDecoding *)(scene->programs + decoding - 1),
                                 texture, color);
        }
        sum += color * share;
    }
    return sum;
}

#endif
