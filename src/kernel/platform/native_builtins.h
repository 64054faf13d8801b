/* The built-in types and functions of OpenCL C that the kernel uses, for clang's C11.
 * Only platform.h includes this. */
#ifndef CLEAVE_KERNEL_PLATFORM_NATIVE_BUILTINS_H
#define CLEAVE_KERNEL_PLATFORM_NATIVE_BUILTINS_H

#include <float.h>
#include <math.h>
#include <stdbool.h>

typedef float float2 __attribute__((ext_vector_type(2)));
typedef float float3 __attribute__((ext_vector_type(3)));
typedef float float4 __attribute__((ext_vector_type(4)));
typedef uint uint4 __attribute__((ext_vector_type(4)));
typedef int int4 __attribute__((ext_vector_type(4)));

#include "kernel/platform/native_math.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of types and functions. */
#define UNARY(name, expression)                                  \
    OVERLOAD float name(float x)                                 \
    {                                                            \
        return expression;                                       \
    }                                                            \
    OVERLOAD float2 name(float2 v)                               \
    {                                                            \
        return vec2(name(v.x), name(v.y));                       \
    }                                                            \
    OVERLOAD float3 name(float3 v)                               \
    {                                                            \
        return vec3(name(v.x), name(v.y), name(v.z));            \
    }                                                            \
    OVERLOAD float4 name(float4 v)                               \
    {                                                            \
        return vec4(name(v.x), name(v.y), name(v.z), name(v.w)); \
    }

#define BINARY(name, expression)                                                     \
    OVERLOAD float name(float x, float y)                                            \
    {                                                                                \
        return expression;                                                           \
    }                                                                                \
    OVERLOAD float2 name(float2 a, float2 b)                                         \
    {                                                                                \
        return vec2(name(a.x, b.x), name(a.y, b.y));                                 \
    }                                                                                \
    OVERLOAD float3 name(float3 a, float3 b)                                         \
    {                                                                                \
        return vec3(name(a.x, b.x), name(a.y, b.y), name(a.z, b.z));                 \
    }                                                                                \
    OVERLOAD float4 name(float4 a, float4 b)                                         \
    {                                                                                \
        return vec4(name(a.x, b.x), name(a.y, b.y), name(a.z, b.z), name(a.w, b.w)); \
    }

#define ORDERED(type)                                \
    OVERLOAD type min(type a, type b)                \
    {                                                \
        return a < b ? a : b;                        \
    }                                                \
    OVERLOAD type max(type a, type b)                \
    {                                                \
        return a > b ? a : b;                        \
    }                                                \
    OVERLOAD type clamp(type x, type low, type high) \
    {                                                \
        return min(max(x, low), high);               \
    }

#define GEOMETRIC(type, sum)                           \
    OVERLOAD float dot(type a, type b)                 \
    {                                                  \
        const type p = a * b;                          \
        return sum;                                    \
    }                                                  \
    OVERLOAD float length(type v)                      \
    {                                                  \
        return sqrt(dot(v, v));                        \
    }                                                  \
    OVERLOAD type clamp(type v, float low, float high) \
    {                                                  \
        return fmin(fmax(v, (type)low), (type)high);   \
    }                                                  \
    OVERLOAD type mix(type a, type b, float t)         \
    {                                                  \
        return a + (b - a) * t;                        \
    }                                                  \
    OVERLOAD type mix(type a, type b, type t)          \
    {                                                  \
        return a + (b - a) * t;                        \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

UNARY(fabs, __builtin_fabsf(x))
UNARY(floor, __builtin_floorf(x))
UNARY(ceil, __builtin_ceilf(x))
UNARY(trunc, __builtin_truncf(x))
UNARY(sqrt, __builtin_sqrtf(x))
UNARY(cbrt, __builtin_cbrtf(x))
UNARY(exp, __builtin_expf(x))
UNARY(exp2, __builtin_exp2f(x))
UNARY(expm1, __builtin_expm1f(x))
UNARY(log, __builtin_logf(x))
UNARY(log2, __builtin_log2f(x))
UNARY(log1p, __builtin_log1pf(x))
UNARY(sin, __builtin_sinf(x))
UNARY(cos, __builtin_cosf(x))
UNARY(tan, __builtin_tanf(x))
UNARY(asin, __builtin_asinf(x))
UNARY(acos, __builtin_acosf(x))
UNARY(atan, polynomial_atan2(x, 1.0f))
UNARY(sinh, __builtin_sinhf(x))
UNARY(cosh, __builtin_coshf(x))
UNARY(tanh, __builtin_tanhf(x))
UNARY(erf, __builtin_erff(x))

/* One instruction each. As in OpenCL, a NaN in the first argument gives the second. */
BINARY(fmin, x < y ? x : y)
BINARY(fmax, x > y ? x : y)
BINARY(pow, __builtin_powf(x, y))
BINARY(fmod, __builtin_fmodf(x, y))
BINARY(atan2, polynomial_atan2(x, y))
BINARY(copysign, __builtin_copysignf(x, y))

ORDERED(int)
ORDERED(uint)
ORDERED(float)

GEOMETRIC(float2, p.x + p.y)
GEOMETRIC(float3, p.x + p.y + p.z)
GEOMETRIC(float4, p.x + p.y + p.z + p.w)

OVERLOAD float mix(float a, float b, float t)
{
    return a + (b - a) * t;
}

INLINE float mad(float a, float b, float c)
{
    return a * b + c;
}

INLINE float3 cross(float3 a, float3 b)
{
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

INLINE uint as_uint(float x)
{
    uint bits = 0;
    __builtin_memcpy(&bits, &x, sizeof bits);
    return bits;
}

INLINE float as_float(uint bits)
{
    float x = 0;
    __builtin_memcpy(&x, &bits, sizeof x);
    return x;
}

/* A cast between vectors keeps their bits. */
#define as_uint4(v) ((uint4)(v))
#define as_int4(v) ((int4)(v))
#define as_float4(v) ((float4)(v))
#define convert_int4(v) __builtin_convertvector(v, int4)
#define convert_float4(v) __builtin_convertvector(v, float4)

/* `mask` is the result of a comparison. */
OVERLOAD float4 select(float4 otherwise, float4 chosen, int4 mask)
{
    return blend_lanes(otherwise, chosen, mask);
}

INLINE uint clz(uint x)
{
    return x ? (uint)__builtin_clz(x) : 32;
}

INLINE uint popcount(uint x)
{
    return (uint)__builtin_popcount(x);
}

INLINE uint rotate(uint x, uint bits)
{
    return __builtin_rotateleft32(x, bits);
}

/* What opencl/vendor.h gives on a device. A CPU thread owns the pixels that it renders. */

INLINE uint reverse_bits(uint x)
{
    return __builtin_bitreverse32(x);
}

INLINE uint4 shift_word(uint word, uint4 shift)
{
    return (uint4)word << (shift & 31);
}

#define BYTE_BIAS 0.0f
INLINE float4 biased_bytes(uint word)
{
    typedef uchar Bytes __attribute__((ext_vector_type(4)));
    Bytes bytes;
    __builtin_memcpy(&bytes, &word, sizeof bytes);
    return __builtin_convertvector(bytes, float4);
}

/* Finite ones only. Small halves are scaled as integers, since denormal floats count as zero. */
INLINE float4 load_half4(const void *halves)
{
    typedef ushort Halves __attribute__((ext_vector_type(4)));
    Halves stored;
    __builtin_memcpy(&stored, halves, sizeof stored);
    const uint4 bits = __builtin_convertvector(stored, uint4);
    const int4 size = (int4)(bits & 0x7fff);
    const int4 is_small = size < 0x400;
    const int4 scaled = (int4)(__builtin_convertvector(size, float4) * 0x1p-24f);
    const int4 normal = (size << 13) + ((127 - 15) << 23);
    return (float4)((uint4)((scaled & is_small) | (normal & ~is_small)) | (bits & 0x8000) << 16);
}

INLINE float load_half(const ushort *stored)
{
    const ushort halves[4] = {*stored};
    return load_half4(halves).x;
}

INLINE void accumulate(FilmSum *sum, FilmSum value)
{
    *sum = (FilmSum)((ulong)*sum + (ulong)value);
}

INLINE bool accumulate_as(FilmSum *slot, uint owner, uint value)
{
    const ulong bits = *slot ? (ulong)*slot : (ulong)owner << 32;
    if (bits >> 32 == owner) {
        *slot = (FilmSum)(bits + value);
    }
    return bits >> 32 == owner;
}

#endif
