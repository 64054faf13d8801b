/* Unit vectors in 32 bits, on an unfolded octahedron (Cigolle et al. 2014). Each coordinate is an
 * odd number of steps, so that the six axes are exact. */
#ifndef CLEAVE_KERNEL_DATA_PACKING_H
#define CLEAVE_KERNEL_DATA_PACKING_H

#include "kernel/data/scalars.h"

#define NORMAL_STEPS 32767.0f

static inline uint pack_normal(float x, float y, float z)
{
    const float across = x < 0 ? -x : x;
    const float along = y < 0 ? -y : y;
    const float sum = across + along + (z < 0 ? -z : z);
    const float scale = sum > 0 ? NORMAL_STEPS / sum : 0;
    const float u = z < 0 ? NORMAL_STEPS - along * scale : across * scale;
    const float v = z < 0 ? NORMAL_STEPS - across * scale : along * scale;
    return (uint)(NORMAL_STEPS + 0.5f + (x < 0 ? -u : u)) |
           (uint)(NORMAL_STEPS + 0.5f + (y < 0 ? -v : v)) << 16;
}

#endif
