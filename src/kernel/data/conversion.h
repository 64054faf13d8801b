/* Turning the film's combined pass into pixels for a viewport. */
#ifndef CLEAVE_KERNEL_DATA_CONVERSION_H
#define CLEAVE_KERNEL_DATA_CONVERSION_H

#include "kernel/data/scalars.h"

#define LARGEST_HALF 65504.0f

typedef struct Conversion {
    uint count;  /* Pixels. */
    uint stride; /* Sums a pixel. */
    float gain;  /* On the colours. */
    /* Four half floats a pixel, linear and multiplied by alpha; else four bytes, sRGB with
     * straight alpha. */
    uint to_halves;
} Conversion;

#endif
