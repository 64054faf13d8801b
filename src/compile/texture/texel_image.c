/* Converts between colours and the kernel's texel formats. */
#include "compile/texture/texel_image.h"

#include "base/hash.h"
#include "base/memory.h"

#include <half.h>
#include <math.h>
#include <string.h>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#define LARGEST_HALF 65504.0f

static const struct {
    SampleType type;
    int channels;
} layouts[] = {[TEXELS_BYTE4] = {SAMPLE_UINT8, 4},   [TEXELS_BYTE] = {SAMPLE_UINT8, 1},
               [TEXELS_SHORT4] = {SAMPLE_UINT16, 4}, [TEXELS_SHORT] = {SAMPLE_UINT16, 1},
               [TEXELS_HALF4] = {SAMPLE_HALF, 4},    [TEXELS_HALF] = {SAMPLE_HALF, 1},
               [TEXELS_FLOAT4] = {SAMPLE_FLOAT, 4},  [TEXELS_FLOAT] = {SAMPLE_FLOAT, 1}};

void texel_image_clear_padding(const TexelImage *image)
{
    uint8_t *end = texel_at(image, 0, image->height);
    memset(end, 0, texel_image_bytes(image) - (size_t)(end - image->texels));
}

uint32_t texel_format(SampleType type, int channels)
{
    uint32_t format = 0;
    while (layouts[format].type != type || (layouts[format].channels == 1) != (channels == 1)) {
        format++;
    }
    return format;
}

static inline float load_sample(const void *samples, SampleType type, size_t at)
{
    switch (type) {
    case SAMPLE_UINT8:
        return (float)((const uint8_t *)samples)[at] / UINT8_MAX;
    case SAMPLE_UINT16:
        return (float)((const uint16_t *)samples)[at] / UINT16_MAX;
    case SAMPLE_HALF:
        return imath_half_to_float(((const uint16_t *)samples)[at]);
    default:
        return ((const float *)samples)[at];
    }
}

static inline float clamped(float value, float low, float high)
{
    return value < low ? low : value > high ? high : value;
}

static inline void store_sample(float value, SampleType type, void *samples, size_t at)
{
    switch (type) {
    case SAMPLE_UINT8:
        ((uint8_t *)samples)[at] = (uint8_t)(0.5f + clamped(value, 0, 1) * UINT8_MAX);
        break;
    case SAMPLE_UINT16:
        ((uint16_t *)samples)[at] = (uint16_t)(0.5f + clamped(value, 0, 1) * UINT16_MAX);
        break;
    case SAMPLE_HALF:
        ((uint16_t *)samples)[at] =
            imath_float_to_half(clamped(value, -LARGEST_HALF, LARGEST_HALF));
        break;
    default:
        ((float *)samples)[at] = value;
    }
}

void samples_load(const void *samples, SampleType type, int channels, size_t count, Rgba *colors)
{
    const size_t step = (size_t)channels;
    for (size_t i = 0; i < count; i++) {
        for (size_t c = 0; c < 3; c++) {
            colors[i][c] = load_sample(samples, type, i * step + (step < 3 ? 0 : c));
        }
        colors[i][3] = step % 2 ? 1 : load_sample(samples, type, i * step + step - 1);
    }
}

void texels_load(const void *texels, uint32_t format, size_t count, Rgba *colors)
{
    format &= TEXTURE_TEXELS;
    samples_load(texels, layouts[format].type, layouts[format].channels, count, colors);
}

void texels_store(const Rgba *colors, size_t count, uint32_t format, void *texels)
{
    const SampleType type = layouts[format & TEXTURE_TEXELS].type;
    const size_t channels = (size_t)layouts[format & TEXTURE_TEXELS].channels;
    for (size_t i = 0; i < count; i++) {
        const float *color = colors[i];
        const bool is_finite =
            isfinite(color[0]) && isfinite(color[1]) && isfinite(color[2]) && isfinite(color[3]);
        for (size_t c = 0; c < channels; c++) {
            store_sample(is_finite ? color[c] : 0, type, texels, i * channels + c);
        }
    }
}

void colors_from_srgb(Rgba *colors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (float *value = colors[i]; value < colors[i] + 3; value++) {
            *value = *value < 0.04045f ? fmaxf(*value, 0) / 12.92f
                                       : powf((*value + 0.055f) / 1.055f, 2.4f);
        }
    }
}

void colors_to_srgb(Rgba *colors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (float *value = colors[i]; value < colors[i] + 3; value++) {
            *value =
                *value < 0.0031308f ? *value * 12.92f : 1.055f * powf(*value, 1 / 2.4f) - 0.055f;
        }
    }
}

static void hash_as_floats(uint64_t *hash, const TexelImage *image)
{
    const uint32_t format = image->format & TEXTURE_TEXELS;
    const size_t count = (size_t)image->width * image->height * (size_t)layouts[format].channels;
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset_withSeed(&state, *hash);
    for (size_t first = 0; first < count; first += 4 * (size_t)TEXEL_RUN) {
        float values[4 * TEXEL_RUN] = {0};
        const size_t run = MIN(count - first, COUNT_OF(values));
        for (size_t i = 0; i < run; i++) {
            values[i] = load_sample(image->texels, layouts[format].type, first + i);
        }
        XXH3_64bits_update(&state, values, (run + 3) / 4 * sizeof(Rgba));
    }
    *hash = XXH3_64bits_digest(&state);
}

/* Release 0.1.0 held the last three formats as floats, and its checkpoints must go on opening. */
uint64_t texel_image_digest(const TexelImage *image)
{
    const uint32_t stored = image->format & TEXTURE_TEXELS;
    const uint32_t hashed =
        stored < TEXELS_HALF4 ? stored : texel_format(SAMPLE_FLOAT, layouts[stored].channels);
    const uint32_t form[] = {image->width, image->height, hashed | (image->format & TEXTURE_SRGB)};
    uint64_t digest = 0;
    HASH_VALUE(&digest, form);
    if (hashed == stored) {
        hash_bytes(&digest, image->texels, texel_image_bytes(image));
    } else {
        hash_as_floats(&digest, image);
    }
    return digest;
}
