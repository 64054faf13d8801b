/* A picture in one of the kernel's texel formats. */
#ifndef CLEAVE_COMPILE_TEXTURE_TEXEL_IMAGE_H
#define CLEAVE_COMPILE_TEXTURE_TEXEL_IMAGE_H

#include "base/image.h"
#include "kernel/data/shader.h"

/* So many texels are converted at a time, on the stack. */
enum { TEXEL_RUN = 256 };

typedef float Rgba[4];

typedef struct TexelImage {
    uint32_t width, height;
    uint32_t format; /* As in TextureData. */
    uint8_t *texels; /* Rows from the bottom. */
} TexelImage;

static inline uint8_t *texel_at(const TexelImage *image, size_t x, size_t y)
{
    return image->texels + ((y * image->width + x) << texel_shift(image->format));
}

/* Rounded up to 16, so that in `texels` a texel is one read and lies within one page. */
static inline uint64_t texel_image_bytes(const TexelImage *image)
{
    return (((uint64_t)image->width * image->height << texel_shift(image->format)) + 15) / 16 * 16;
}

void texel_image_clear_padding(const TexelImage *image);

/* Grey if `channels` is 1. */
uint32_t texel_format(SampleType type, int channels);

/* Reads pixels of 1 to 4 channels. Integers become fractions, and alpha is 1 if there is none. */
void samples_load(const void *samples, SampleType type, int channels, size_t count, Rgba *colors);

/* These leave TEXTURE_SRGB to the caller. A colour that is not finite is stored as zeros. */
void texels_load(const void *texels, uint32_t format, size_t count, Rgba *colors);
void texels_store(const Rgba *colors, size_t count, uint32_t format, void *texels);

void colors_from_srgb(Rgba *colors, size_t count);
void colors_to_srgb(Rgba *colors, size_t count);

/* Checkpoints hold it. */
uint64_t texel_image_digest(const TexelImage *image);

#endif
