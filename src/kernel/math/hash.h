/* Integer hashes, for seeds and random numbers. */
#ifndef CLEAVE_KERNEL_MATH_HASH_H
#define CLEAVE_KERNEL_MATH_HASH_H

#include "kernel/platform/platform.h"

/* A bijection with low bias, found by Wellons' hash prospector. */
INLINE uint4 hash_mix4(uint4 x)
{
    x = (x ^ (x >> 16)) * 0x21f0aaadU;
    x = (x ^ (x >> 15)) * 0x735a2d97U;
    return x ^ (x >> 15);
}

/* Compilers drop the unused lanes. */
INLINE uint hash_mix(uint x)
{
    return hash_mix4((uint4)x).x;
}

INLINE uint hash_combine(uint seed, uint value)
{
    return hash_mix(seed + 0x9e3779b9U * (value + 1));
}

/* In [0, 1), from the top bits. */
INLINE float bits_to_unit_float(uint bits)
{
    return (float)(bits >> 8) * 0x1p-24f;
}

#endif
