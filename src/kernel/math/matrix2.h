/* 2 x 2 matrices. */
#ifndef CLEAVE_KERNEL_MATH_MATRIX2_H
#define CLEAVE_KERNEL_MATH_MATRIX2_H

#include "kernel/math/vector.h"

/* Row by row, so that sums and multiples are those of a vector. */
typedef float4 Matrix2;

INLINE Matrix2 matrix2_of_rows(float2 first, float2 second)
{
    return vec4(first.x, first.y, second.x, second.y);
}

INLINE float2 matrix2_apply(Matrix2 m, float2 v)
{
    return m.xz * v.x + m.yw * v.y;
}

INLINE Matrix2 matrix2_product(Matrix2 a, Matrix2 b)
{
    return a.xxzz * b.xyxy + a.yyww * b.zwzw;
}

INLINE float matrix2_determinant(Matrix2 m)
{
    return m.x * m.w - m.y * m.z;
}

/* The determinant must not be 0. */
INLINE Matrix2 matrix2_inverse(Matrix2 m)
{
    return vec4(m.w, -m.y, -m.z, m.x) * (1.0f / matrix2_determinant(m));
}

#endif
