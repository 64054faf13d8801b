/* An image in memory. */
#ifndef CLEAVE_BASE_IMAGE_H
#define CLEAVE_BASE_IMAGE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum SampleType { SAMPLE_UINT8, SAMPLE_UINT16, SAMPLE_FLOAT } SampleType;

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
    void *pixels;       /* Rows from the top, without padding; freed with memory_free. */
} Image;

#endif
