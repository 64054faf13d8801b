/* What the readers and writers of the image formats share. */
#ifndef CLEAVE_IMAGE_CODEC_H
#define CLEAVE_IMAGE_CODEC_H

#include "base/memory.h"
#include "image/io.h"

typedef struct EncodedImage {
    const uint8_t *bytes;
    size_t size;
} EncodedImage;

#define EXR_SIGNATURE "v/1\x01"

#define FAIL_IMAGE(error, ...) FAIL(error, CLEAVE_ERROR_INPUT, __VA_ARGS__)
#define FAIL_CUT_OFF(error) FAIL_IMAGE(error, "the file is cut off")

/* On failure the caller frees the pixels, and puts the file's name before the message. */
bool bmp_decode(const EncodedImage *file, Image *image, Error *error);
bool exr_decode(const EncodedImage *file, Image *image, Error *error);
bool hdr_decode(const EncodedImage *file, Image *image, Error *error);
bool jpeg_decode(const EncodedImage *file, Image *image, Error *error);
bool png_decode(const EncodedImage *file, Image *image, Error *error);
bool tga_decode(const EncodedImage *file, Image *image, Error *error);
bool tiff_decode(const EncodedImage *file, Image *image, Error *error);
bool webp_decode(const EncodedImage *file, Image *image, Error *error);

/* TGA has no signature, so this only tells whether the header makes sense. */
bool tga_is_plausible(const EncodedImage *file);

bool image_check_size(int64_t width, int64_t height, size_t pixel_bytes, Error *error);

/* Checks the size and makes an image of zeros. */
bool image_allocate(Image *image, int64_t width, int64_t height, int channels, SampleType type,
                    Error *error);

static inline size_t sample_bytes(SampleType type)
{
    return type == SAMPLE_UINT8 ? 1 : type == SAMPLE_UINT16 ? 2 : 4;
}

static inline size_t image_pixel_bytes(const Image *image)
{
    return (size_t)image->channels * sample_bytes(image->type);
}

static inline uint8_t *image_pixel(const Image *image, size_t x, size_t y)
{
    return (uint8_t *)image->pixels + (y * image->width + x) * image_pixel_bytes(image);
}

/* Makes a four-channel, 8-bit image opaque when all of its alpha is zero, which is how many
 * programs fill a channel that they do not use. */
void image_ignore_empty_alpha(Image *image);

static inline uint32_t little_endian(const uint8_t *bytes, size_t count)
{
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value |= (uint32_t)bytes[i] << (8 * i);
    }
    return value;
}

/* The bits of `value` under `mask`, stretched to 0..255. The mask must not be zero. */
static inline uint8_t masked_sample(uint32_t value, uint32_t mask)
{
    return (uint8_t)(((uint64_t)(value & mask) * 255 + mask / 2) / mask);
}

#endif
