/* The CPU's wide vectors, whose lanes are rays or octaves. Each use of AVX stands beside its
 * portable form. */
#ifndef CLEAVE_KERNEL_PLATFORM_NATIVE_LANES_H
#define CLEAVE_KERNEL_PLATFORM_NATIVE_LANES_H

#include "kernel/platform/platform.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* Casts between these keep the bits. A comparison gives -1 in the lanes where it holds. */
typedef int int8 __attribute__((ext_vector_type(8)));
typedef uint uint8 __attribute__((ext_vector_type(8)));
typedef float float8 __attribute__((ext_vector_type(8)));

#ifndef __AVX__
/* Every function here is inlined, so no call passes a wide vector in the way that this warns of. */
#pragma clang diagnostic ignored "-Wpsabi"
#endif

enum { LANES = 8 };

/* Four floats at any address that a float may have. */
ALWAYS_INLINE float4 load_float4(const void *address)
{
    float4 loaded;
    __builtin_memcpy(&loaded, address, sizeof loaded);
    return loaded;
}

/* Bit i is set if lane i is negative. */
ALWAYS_INLINE uint sign_bits(int8 v)
{
#ifdef __AVX2__
    return (uint)_mm256_movemask_ps((__m256)v);
#else
    const int8 bits = (v >> 31) & (int8){1, 2, 4, 8, 16, 32, 64, 128};
    const int4 half = bits.lo | bits.hi;
    return (uint)(half.x | half.y | half.z | half.w);
#endif
}

/* `negative` in the lanes where `sign` is, and `other` elsewhere. */
ALWAYS_INLINE float8 by_sign(float8 sign, float8 negative, float8 other)
{
    const int8 mask = (int8)sign >> 31;
    return (float8)(((int8)negative & mask) | ((int8)other & ~mask));
}

/* Each half's lanes, in the order that the two low bits of each of `order` give. */
ALWAYS_INLINE float8 pick_in_halves(float8 v, int8 order)
{
#ifdef __AVX2__
    return _mm256_permutevar_ps(v, (__m256i)order);
#else
    const int8 at = (order & 3) + (int8){0, 0, 0, 0, 4, 4, 4, 4};
    return (float8){v[at.s0], v[at.s1], v[at.s2], v[at.s3], v[at.s4], v[at.s5], v[at.s6], v[at.s7]};
#endif
}

/* As fmin and fmax: a NaN in the first gives the second. */
ALWAYS_INLINE float8 wide_min(float8 a, float8 b)
{
    return by_sign((float8)(a < b), a, b);
}

ALWAYS_INLINE float8 wide_max(float8 a, float8 b)
{
    return by_sign((float8)(a > b), a, b);
}

/* Puts the larger of each lane first. */
ALWAYS_INLINE void order_lanes(int8 *first, int8 *second)
{
    const int8 less = __builtin_elementwise_min(*first, *second);
    *first = __builtin_elementwise_max(*first, *second);
    *second = less;
}

/* A vector for each lane, by component. */
typedef struct Wide3 {
    float8 x, y, z;
} Wide3;

typedef struct Wide4 {
    Wide3 xyz;
    float8 w;
} Wide4;

/* Four floats of record `low`, and four of record `low + 4`. */
ALWAYS_INLINE float8 load_pair(const void *const *records, int low, uint offset)
{
    return __builtin_shufflevector(load_float4((const char *)records[low] + offset),
                                   load_float4((const char *)records[low + 4] + offset), 0, 1, 2, 3,
                                   4, 5, 6, 7);
}

/* Swaps rows and columns, in each half. */
ALWAYS_INLINE Wide4 transpose_halves(float8 a, float8 b, float8 c, float8 d)
{
    const float8 ab_xy = __builtin_shufflevector(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
    const float8 cd_xy = __builtin_shufflevector(c, d, 0, 8, 1, 9, 4, 12, 5, 13);
    const float8 ab_zw = __builtin_shufflevector(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
    const float8 cd_zw = __builtin_shufflevector(c, d, 2, 10, 3, 11, 6, 14, 7, 15);
    return (Wide4){{__builtin_shufflevector(ab_xy, cd_xy, 0, 1, 8, 9, 4, 5, 12, 13),
                    __builtin_shufflevector(ab_xy, cd_xy, 2, 3, 10, 11, 6, 7, 14, 15),
                    __builtin_shufflevector(ab_zw, cd_zw, 0, 1, 8, 9, 4, 5, 12, 13)},
                   __builtin_shufflevector(ab_zw, cd_zw, 2, 3, 10, 11, 6, 7, 14, 15)};
}

/* The four floats that lie `offset` bytes into each of LANES records. */
ALWAYS_INLINE Wide4 gather_lanes(const void *const *records, uint offset)
{
    return transpose_halves(load_pair(records, 0, offset), load_pair(records, 1, offset),
                            load_pair(records, 2, offset), load_pair(records, 3, offset));
}

ALWAYS_INLINE Wide3 wide_multiply(Wide3 a, Wide3 b)
{
    return (Wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}

ALWAYS_INLINE Wide3 wide_add(Wide3 a, Wide3 b)
{
    return (Wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

ALWAYS_INLINE Wide3 wide_subtract(Wide3 a, Wide3 b)
{
    return (Wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

ALWAYS_INLINE Wide3 wide_cross(Wide3 a, Wide3 b)
{
    return (Wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

ALWAYS_INLINE float8 wide_dot(Wide3 a, Wide3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

#endif
