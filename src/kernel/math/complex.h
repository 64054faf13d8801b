/* Complex numbers, held as a float2 of the real and imaginary parts. */
#ifndef CLEAVE_KERNEL_MATH_COMPLEX_H
#define CLEAVE_KERNEL_MATH_COMPLEX_H

#include "kernel/math/scalar.h"

INLINE float2 complex_product(float2 a, float2 b)
{
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

/* (a - b) / (a + b) */
INLINE float2 complex_contrast(float2 a, float2 b)
{
    const float2 sum = a + b;
    return complex_product(a - b, vec2(sum.x, -sum.y)) *
           fast_divide(1.0f, fmax(dot(sum, sum), 1e-30f));
}

/* z / |z|, and 1 for zero. */
INLINE float2 complex_phase(float2 z)
{
    const float squared = dot(z, z);
    return squared > 1e-30f ? z * fast_rsqrt(squared) : vec2(1, 0);
}

#endif
