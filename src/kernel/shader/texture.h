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

INLINE float4 any_texel(const KernelScene *scene, TextureData texture, uint index)
{
    const uint format = texture.format & TEXTURE_TEXELS;
    if (format == TEXELS_BYTE4) {
        return byte_texel(scene, texture, index) * (1.0f / 255.0f);
    }
    if (format == TEXELS_FLOAT4) {
        return float_texel(scene, texture, index);
    }
    if (format == TEXELS_SHORT4) {
        const uint low = FETCH(scene, texels, texture.offset + 2 * index);
        const uint high = FETCH(scene, texels, texture.offset + 2 * index + 1);
        return vec4(low & 0xffffU, low >> 16, high & 0xffffU, high >> 16) * (1.0f / 65535.0f);
    }
    const bool bytes = format == TEXELS_BYTE;
    const uint word = FETCH(scene, texels, texture.offset + (bytes ? index / 4 : index));
    const float grey =
        bytes ? (float)((word >> (index % 4 * 8)) & 255) * (1.0f / 255.0f) : as_float(word);
    return vec4(grey, grey, grey, 1);
}

/* The two texels on either side of a place along one axis of a repeating image. */
typedef struct TexelPair {
    uint before, after;
    float weight; /* The later one's. */
} TexelPair;

INLINE TexelPair texel_pair(float uv, uint size)
{
    const float scaled = saturate(fraction(uv)) * (float)size + 0.5f;
    const uint after = (uint)scaled;
    const TexelPair pair = {after ? after - 1 : size - 1, after < size ? after : 0,
                            scaled - (float)after};
    return pair;
}

/* Repeating. The two usual formats issue their four reads together. */
INLINE float4 texture_bilinear(const KernelScene *scene, TextureData texture, float2 uv)
{
    const TexelPair x = texel_pair(uv.x, texture.width);
    const TexelPair y = texel_pair(uv.y, texture.height);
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
    float4 sum = vec4(0, 0, 0, 0);
#pragma nounroll
    for (uint i = 0; i < 4; i++) {
        sum += any_texel(scene, texture, (i & 2 ? high : low) + (i & 1 ? x.after : x.before)) *
               ((i & 1 ? x.weight : 1.0f - x.weight) * (i & 2 ? y.weight : 1.0f - y.weight));
    }
    return sum;
}

/* The texel that stands at `index` along an axis, or NONE beyond an image that ends. */
INLINE uint extended_index(int index, uint size, uint extension)
{
    if ((uint)index < size) {
        return (uint)index;
    }
    if (extension == EXTEND_CLAMP) {
        return index < 0 ? 0 : size - 1;
    }
    if (extension == EXTEND_BLACK) {
        return NONE;
    }
    const uint period = extension == EXTEND_MIRROR ? 2 * size : size;
    const uint within = index < 0 ? period - 1 - (uint)(-1 - index) % period : (uint)index % period;
    return within < size ? within : period - 1 - within;
}

/* The B-spline that is `taps` texels wide: a box, a tent or a cubic. */
INLINE float filter_weight(int taps, float offset)
{
    const float x = fabs(offset);
    if (taps < 4) {
        return taps == 1 ? 1.0f : 1.0f - x;
    }
    return x < 1.0f ? (2.0f / 3.0f) + x * x * (0.5f * x - 1.0f)
                    : square(2.0f - x) * (2.0f - x) * (1.0f / 6.0f);
}

INLINE float4 texture_filtered(const KernelScene *scene, TextureData texture, float2 uv,
                               uint interpolation, uint extension)
{
    const int taps = 1 << min(interpolation, (uint)INTERPOLATE_CUBIC);
    const float2 center = clamp(uv * vec2(texture.width, texture.height), -1e6f, 1e6f) - 0.5f;
    const int left = floor_to_int(center.x + 1.0f - 0.5f * (float)taps);
    const int bottom = floor_to_int(center.y + 1.0f - 0.5f * (float)taps);
    float4 sum = vec4(0, 0, 0, 0);
    for (int y = bottom; y < bottom + taps; y++) {
        const uint row = extended_index(y, texture.height, extension);
        for (int x = left; x < left + taps && row != NONE; x++) {
            const uint column = extended_index(x, texture.width, extension);
            if (column != NONE) {
                sum += any_texel(scene, texture, row * texture.width + column) *
                       (filter_weight(taps, (float)x - center.x) *
                        filter_weight(taps, (float)y - center.y));
            }
        }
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
