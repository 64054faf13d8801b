/* What the readers and writers of the image formats share. */
#ifndef CLEAVE_IMAGE_CODEC_H
#define CLEAVE_IMAGE_CODEC_H

#include "base/memory.h"
#include "image/io.h"

typedef enum DecodeGoal { DECODE_NEW, DECODE_INTO, DECODE_HEADER } DecodeGoal;

typedef struct EncodedImage {
    const uint8_t *bytes;
    size_t size;
    DecodeGoal goal;
} EncodedImage;

#define EXR_SIGNATURE "v/1\x01"

#define FAIL_IMAGE(error, ...) FAIL(error, CLEAVE_ERROR_INPUT, __VA_ARGS__)
#define FAIL_CUT_OFF(error) FAIL_IMAGE(error, "the file is cut off")

/* On failure the caller frees the pixels, and puts the file's name before the message. */
bool exr_decode(const EncodedImage *file, Image *image, Error *error);
bool hdr_decode(const EncodedImage *file, Image *image, Error *error);
bool jpeg_decode(const EncodedImage *file, Image *image, Error *error);
bool png_decode(const EncodedImage *file, Image *image, Error *error);
bool webp_decode(const EncodedImage *file, Image *image, Error *error);
bool oiio_decode(const char *format, const ImageSource *source, DecodeGoal goal, Image *image,
                 Error *error);

bool image_check_size(int64_t width, int64_t height, size_t pixel_bytes, Error *error);

/* A decoder calls this once it knows the picture's form, and stops there if the header is its goal.
 * It checks the size, and then allocates the pixels, or checks that the given ones will do. */
bool image_prepare(Image *image, DecodeGoal goal, int64_t width, int64_t height, int channels,
                   SampleType type, Error *error);

static inline uint32_t little_endian(const uint8_t *bytes, size_t count)
{
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value |= (uint32_t)bytes[i] << (8 * i);
    }
    return value;
}

#endif
