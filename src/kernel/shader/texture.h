/* Reading and filtering textures. UV is (0, 0) at the bottom left and (1, 1) at the top right. */
#ifndef CLEAVE_KERNEL_SHADER_TEXTURE_H
#define CLEAVE_KERNEL_SHADER_TEXTURE_H

#include "kernel/shader/vm.h"

/* From 0 to 255. */
INLINE float4 byte_texel(const KernelScene *scene, TextureData texture, uint index)
{
    const uint word = FETCH(scene, texels, texture.offset + index);
    return vec4(word & 255, (word >> 8) & 255, (word >> 16) & 255, word >> 24);
}

INLINE float4 float_texel(const KernelScene *scene, TextureData texture, uint index)
{
    return *(GLOBAL const float4 *)&FETCH(scene, texels, texture.offset + 4 * index);
}

/* From 0 to 255. */
INLINE float grey_texel(const KernelScene *scene, TextureData texture, uint index)
{
    return (float)((FETCH(scene, texels, texture.offset + index / 4) >> (index % 4 * 8)) & 255);
}

INLINE float4 half_texel(const KernelScene *scene, TextureData texture, uint index)
{
    return load_half4(&FETCH(scene, texels, texture.offset + 2 * index));
}

/* Of the formats that blend_texels has no case for. */
INLINE float4 rare_texel(const KernelScene *scene, TextureData texture, uint index)
{
    if (HAS(scene, FEATURE_16_BIT_TEXELS) && (texture.format & TEXTURE_TEXELS) >= TEXELS_HALF) {
        GLOBAL const ushort *sample =
            (GLOBAL const ushort *)&FETCH(scene, texels, texture.offset + index / 2) + index % 2;
        const float grey = (texture.format & TEXTURE_TEXELS) == TEXELS_HALF
                               ? load_half(sample)
                               : (float)*sample * (1.0f / 65535.0f);
        return vec4(grey, grey, grey, 1);
    }
    if ((texture.format & TEXTURE_TEXELS) == TEXELS_SHORT4) {
        const uint low = FETCH(scene, texels, texture.offset + 2 * index);
        const uint high = FETCH(scene, texels, texture.offset + 2 * index + 1);
        return vec4(low & 0xffffU, low >> 16, high & 0xffffU, high >> 16) * (1.0f / 65535.0f);
    }
    const float grey = as_float(FETCH(scene, texels, texture.offset + index));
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

/* The usual formats issue their four reads together. */
ALWAYS_INLINE float4 blend_texels(const KernelScene *scene, TextureData texture, TexelPair x,
                                  TexelPair y)
{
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
INLINE float4 texture_bilinear(const KernelScene *scene, TextureData texture, float2 uv)
{
    return blend_texels(scene, texture, repeating_pair(uv.x, texture.width),
                        repeating_pair(uv.y, texture.height));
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

INLINE float4 texture_filtered(const KernelScene *scene, TextureData texture, float2 uv,
                               uint interpolation, uint extension)
{
    float4 sum = vec4(0, 0, 0, 0);
#pragma nounroll
    for (uint i = 0; i < (interpolation >= INTERPOLATE_CUBIC ? 4 : 1); i++) {
        TexelPair x = repeating_pair(uv.x, texture.width);
        TexelPair y = repeating_pair(uv.y, texture.height);
        float share = 1;
        if (interpolation != INTERPOLATE_LINEAR || extension != EXTEND_PERIODIC) {
            x = filter_pair(folded_place(uv.x, texture.width, extension), texture.width,
                            interpolation, extension, i & 1, &share);
            y = filter_pair(folded_place(uv.y, texture.height, extension), texture.height,
                            interpolation, extension, i & 2, &share);
        }
        sum += blend_texels(scene, texture, x, y) * share;
    }
    return sum;
}

/* For values up to 1. The power is t^2 x sqrt(t)^0.8, the last by a fit that is within 6e-5. */
INLINE float decode_srgb(float encoded)
{
    const float t = (fmin(encoded, 1.0f) + 0.055f) * (1.0f / 1.055f);
    const float s = fast_sqrt(t);
    const float fit =
        0.03660198f +
        s * (1.3287840f +
             s * (-0.7771458f + s * (0.7198980f + s * (-0.4073895f + s * 0.09925135f))));
    return encoded < 0.04045f ? encoded * (1.0f / 12.92f) : t * t * fit;
}

/* What filtering gave, as a linear colour and an alpha. */
INLINE float4 texture_color(TextureData texture, float4 filtered, uint unassociate)
{
    float3 color = filtered.xyz;
    if (unassociate && filtered.w != 0.0f) {
        color *= fast_divide(1.0f, filtered.w);
    }
    if (texture.format & TEXTURE_SRGB) {
        color = vec3(decode_srgb(color.x), decode_srgb(color.y), decode_srgb(color.z));
    }
    return vec4(color.x, color.y, color.z, filtered.w);
}

#endif
