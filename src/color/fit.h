/* A configuration's colour space in a form that the kernel can decode, one texel at a time. */
#ifndef CLEAVE_COLOR_FIT_H
#define CLEAVE_COLOR_FIT_H

#include "base/array.h"
#include "color/config.h"
#include "color/spaces.h"

/* The span of the values that a curve's samples stand for. */
#define CURVE_START (-0.5f)
#define CURVE_END 2.0f

/* Its parts apply in this order. It has a curve or a cube, or neither. */
typedef struct ColorDecoding {
    ColorSpace encoding;
    FloatArray curve; /* Evenly spaced colours; each channel is looked up alone. */
    FloatArray cube;  /* The colours of a grid over the unit cube, with red running fastest. */
    Transform matrix;
} ColorDecoding;

/* The simplest that takes `space` to scene_linear. `decoding` must be zeroed; release it even after
 * a failure. */
bool color_decoding_fit(const ColorConfig *config, const char *space, ColorDecoding *decoding,
                        Error *error);
void color_decoding_release(ColorDecoding *decoding);

#endif
