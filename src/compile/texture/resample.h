/* Shrinks texels with a box filter, for mip levels and for limits on a texture's size. */
#ifndef CLEAVE_COMPILE_TEXTURE_RESAMPLE_H
#define CLEAVE_COMPILE_TEXTURE_RESAMPLE_H

#include "base/error.h"
#include "compile/texture/grey_curve.h"
#include "compile/texture/texel_image.h"

typedef struct Resampling {
    const TexelImage *source, *target; /* Of one format. */
    double step_x, step_y;             /* The source's texels to one of the target's. */
    bool undoes_srgb;       /* Without this or a curve, values are averaged as they are stored. */
    const GreyCurve *curve; /* What makes light of them after that, or NULL. */
    bool is_associated;     /* The colours are multiplied by alpha. */
} Resampling;

bool texels_resample(const Resampling *resampling, int threads, Error *error);

#endif
