/* What a colour space's table does to greys, in a form that can be undone. */
#ifndef CLEAVE_COMPILE_TEXTURE_GREY_CURVE_H
#define CLEAVE_COMPILE_TEXTURE_GREY_CURVE_H

#include "color/fit.h"
#include "compile/texture/texel_image.h"

enum { GREY_CURVE_STEPS = 255 };

/* All zero for a space that has no table. */
typedef struct GreyCurve {
    float light[GREY_CURVE_STEPS + 1]; /* Of the values from 0 to 1. It always rises. */
} GreyCurve;

GreyCurve grey_curve_of(const ColorDecoding *decoding);

static inline bool grey_curve_exists(const GreyCurve *curve)
{
    return curve->light[1] > curve->light[0];
}

/* These leave alpha alone, and extend the curve's ends straight. */
void grey_curve_apply(const GreyCurve *curve, Rgba *colors, size_t count);
void grey_curve_undo(const GreyCurve *curve, Rgba *colors, size_t count);

#endif
