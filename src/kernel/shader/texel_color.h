/* From what a texture stores to linear colour. */
#ifndef CLEAVE_KERNEL_SHADER_TEXEL_COLOR_H
#define CLEAVE_KERNEL_SHADER_TEXEL_COLOR_H

#include "kernel/shader/table_nodes.h"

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

INLINE float3 cube_color(GLOBAL const float *cube, uint side, float3 place)
{
    const SamplePair red = sample_pair(side, place.x, SAMPLES_LINEAR);
    const SamplePair green = sample_pair(side, place.y, SAMPLES_LINEAR);
    const SamplePair blue = sample_pair(side, place.z, SAMPLES_LINEAR);
    float3 sum = vec3(0, 0, 0);
#pragma nounroll
    for (uint i = 0; i < 4; i++) {
        const uint row =
            (i & 2 ? blue.after : blue.before) * side + (i & 1 ? green.after : green.before);
        const uint first = 3 * side * row;
        sum +=
            blend_color_samples(cube + first, red) * ((i & 1 ? green.weight : 1.0f - green.weight) *
                                                      (i & 2 ? blue.weight : 1.0f - blue.weight));
    }
    const float3 grown = vec3(exp(sum.x), exp(sum.y), exp(sum.z));
    return (grown - 1.0f / grown) * (0.5f * CUBE_LINEAR_RANGE);
}

/* A premultiplied picture may hold more than 1 once it is divided by alpha. */
INLINE float decode_any_srgb(float encoded)
{
    return encoded > 1.0f ? pow((encoded + 0.055f) * (1.0f / 1.055f), 2.4f) : decode_srgb(encoded);
}

/* One texel as linear light, multiplied by alpha if it was. */
MAYBE_INLINE float4 decode_texel(GLOBAL const TexelDecoding *decoding, TextureData texture,
                                 float4 texel)
{
    GLOBAL const float *samples = (GLOBAL const float *)(decoding + 1);
    const float alpha = decoding->is_associated && texel.w != 0.0f ? texel.w : 1.0f;
    float3 color = texel.xyz * fast_divide(1.0f, alpha);
    if (texture.format & TEXTURE_SRGB) {
        color = vec3(decode_any_srgb(color.x), decode_any_srgb(color.y), decode_any_srgb(color.z));
    }
    if (decoding->curve_count) {
        color =
            color_at(samples, decoding->curve_count,
                     (color - decoding->curve_start) * decoding->curve_scale, SAMPLES_EXTRAPOLATED);
    } else if (decoding->cube_side) {
        color = cube_color(samples, decoding->cube_side, color);
    }
    color *= alpha;
    return vec4(color.x, color.y, color.z, texel.w);
}

#endif
