/* An image in memory. */
#ifndef CLEAVE_BASE_IMAGE_H
#define CLEAVE_BASE_IMAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum SampleType { SAMPLE_UINT8, SAMPLE_UINT16, SAMPLE_FLOAT, SAMPLE_HALF } SampleType;

/* A picture that is blank but for a rectangle of stored pixels, and that one's top left corner. */
typedef struct Canvas {
    uint32_t width, height;
    uint32_t x, y;
} Canvas;

typedef struct Image {
    uint32_t width, height;
    int channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA; interleaved. */
    SampleType type;
    bool premultiplied; /* The file's format keeps colour multiplied by alpha. */
    void *pixels;       /* Rows from the top; freed with memory_free. */
    size_t row_padding; /* Bytes after each row. Only a decoder's target has any. */
} Image;

static inline size_t sample_bytes(SampleType type)
{
    return type == SAMPLE_UINT8 ? 1 : type == SAMPLE_FLOAT ? 4 : 2;
}

static inline size_t image_pixel_bytes(const Image *image)
{
    return (size_t)image->channels * sample_bytes(image->type);
}

static inline size_t image_row_bytes(const Image *image)
{
    return image->width * image_pixel_bytes(image) + image->row_padding;
}

static inline uint8_t *image_pixel(const Image *image, size_t x, size_t y)
{
    return (uint8_t *)image->pixels + y * image_row_bytes(image) + x * image_pixel_bytes(image);
}

#endif
