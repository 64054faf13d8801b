/* Converts the film, one pixel a work-item, and empties pixels of it. */
#include "kernel/data/conversion.h"
#include "kernel/data/film.h"

static float4 mean_light(__global const FilmSum *sums, uint samples, float gain)
{
    if (!samples) {
        return 0.0f;
    }
    const float4 mean = convert_float4(vload4(0, sums)) / (FILM_ONE * samples);
    return (float4)(mean.xyz * gain, clamp(1.0f - mean.w, 0.0f, 1.0f));
}

/* IEC 61966-2-1. */
static float3 encode_srgb(float3 light)
{
    light = clamp(light, 0.0f, 1.0f);
    return select(1.055f * powr(light, 1.0f / 2.4f) - 0.055f, 12.92f * light, light <= 0.0031308f);
}

__kernel void convert_to_bytes(__global const FilmSum *sums, __global const uint *samples,
                               __global uchar4 *pixels, Conversion conversion)
{
    const size_t i = get_global_id(0);
    if (i < conversion.count) {
        const float4 light = mean_light(sums + i * conversion.stride, samples[i], conversion.gain);
        const float3 shown = encode_srgb(light.w > 0.0f ? light.xyz / light.w : light.xyz);
        pixels[i] = convert_uchar4_sat_rte((float4)(shown, light.w) * 255.0f);
    }
}

__kernel void convert_to_halves(__global const FilmSum *sums, __global const uint *samples,
                                __global half *pixels, Conversion conversion)
{
    const size_t i = get_global_id(0);
    if (i < conversion.count) {
        const float4 light = mean_light(sums + i * conversion.stride, samples[i], conversion.gain);
        vstore_half4_rte(clamp(light, -LARGEST_HALF, LARGEST_HALF), i, pixels);
    }
}

__kernel void empty_pixels(__global FilmSum *film, __global const uint *pixels, ListedSums listed)
{
    for (size_t i = get_global_id(0); i < listed.count; i += get_global_size(0)) {
        const uint x = (pixels[i] & 0xffffU) - listed.tile.x;
        const uint y = (pixels[i] >> 16) - listed.tile.y;
        __global FilmSum *sums = film + (ulong)(y * listed.tile.width + x) * listed.stride;
        for (uint k = 0; k < listed.stride; k++) {
            sums[k] = 0;
        }
    }
}
