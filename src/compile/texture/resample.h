/* Shrinks texels with a box filter, for mip levels and for limits on a texture's size. */
#ifndef CLEAVE_COMPILE_TEXTURE_RESAMPLE_H
#define CLEAVE_COMPILE_TEXTURE_RESAMPLE_H

#include "base/error.h"
#include "compile/texture/texel_image.h"

typedef struct Resampling {
    const TexelImage *source, *target; /* Of one format. */
    double step_x, step_y;             /* The source's texels to one of the target's. */
    bool averages_light;               /* Else sRGB is averaged as it is stored. */
} Resampling;

bool texels_resample(const Resampling *resampling, int threads, Error *error);

#endif
