/* Constants and small functions of one number. */
#ifndef CLEAVE_KERNEL_MATH_SCALAR_H
#define CLEAVE_KERNEL_MATH_SCALAR_H

#include "kernel/platform/platform.h"

#define PI_F 3.14159265358979f
#define TWO_PI_F 6.28318530717959f
#define INV_PI_F 0.318309886183791f
#define BELOW_ONE 0.99999994f

INLINE float square(float x)
{
    return x * x;
}

INLINE float saturate(float x)
{
    return fmin(fmax(x, 0.0f), 1.0f);
}

INLINE float safe_sqrt(float x)
{
    return fast_sqrt(fmax(x, 0.0f));
}

INLINE float safe_divide(float a, float b)
{
    return b != 0.0f ? a / b : 0.0f;
}

INLINE float safe_acos(float x)
{
    return acos(clamp(x, -1.0f, 1.0f));
}

/* By its bits, so that no optimiser can assume the answer. */
INLINE bool is_finite(float x)
{
    return (as_uint(x) & 0x7f800000U) != 0x7f800000U;
}

/* The sine from the cosine, or the other way about. */
INLINE float sin_from_cos(float x)
{
    return safe_sqrt(1.0f - x * x);
}

INLINE float fraction(float x)
{
    return x - floor(x);
}

/* Rounds down. What no int holds, a NaN included, gives one that is merely large. */
INLINE int floor_to_int(float x)
{
    return (int)floor(fmin(fmax(x, -0x1p30f), 0x1p30f));
}

/* The cubic from 0 to 1 that is level at both ends. */
INLINE float smoothstep01(float x)
{
    const float t = saturate(x);
    return t * t * (3.0f - 2.0f * t);
}

/* The quintic that is also straight there, for t from 0 to 1. */
INLINE float smootherstep01(float t)
{
    return t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f);
}

#endif
