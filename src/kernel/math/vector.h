/* Small functions of vectors and colours, and orthonormal frames. */
#ifndef CLEAVE_KERNEL_MATH_VECTOR_H
#define CLEAVE_KERNEL_MATH_VECTOR_H

#include "kernel/math/scalar.h"

/* Reads a Stored3 in any address space. */
#define LOAD3(stored) vec3((stored).x, (stored).y, (stored).z)

INLINE Stored3 stored3(float3 v)
{
    const Stored3 stored = {v.x, v.y, v.z};
    return stored;
}

INLINE float3 splat3(float x)
{
    return vec3(x, x, x);
}

INLINE float3 concealed3(float3 v)
{
    return vec3(concealed(v.x), concealed(v.y), concealed(v.z));
}

INLINE float3 safe_divide3(float3 a, float3 b)
{
    return vec3(safe_divide(a.x, b.x), safe_divide(a.y, b.y), safe_divide(a.z, b.z));
}

INLINE float3 fast_divide3(float3 a, float3 b)
{
    return vec3(fast_divide(a.x, b.x), fast_divide(a.y, b.y), fast_divide(a.z, b.z));
}

INLINE float3 fast_exp3(float3 v)
{
#if IS_NATIVE
    return polynomial_exp(v.xyzz).xyz;
#else
    return vec3(fast_exp(v.x), fast_exp(v.y), fast_exp(v.z));
#endif
}

INLINE float3 nonnegative3(float3 v)
{
    return fmax(v, splat3(0));
}

INLINE float max3(float3 v)
{
    return fmax(fmax(v.x, v.y), v.z);
}

INLINE float min3(float3 v)
{
    return fmin(fmin(v.x, v.y), v.z);
}

INLINE float sum3(float3 v)
{
    return v.x + v.y + v.z;
}

INLINE float average3(float3 v)
{
    return sum3(v) * (1.0f / 3.0f);
}

INLINE bool is_zero3(float3 v)
{
    return v.x == 0.0f && v.y == 0.0f && v.z == 0.0f;
}

INLINE bool equal3(float3 a, float3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Rec. 709 primaries. */
INLINE float luminance(float3 color)
{
    return dot(color, vec3(0.2126729f, 0.7151522f, 0.0721750f));
}

INLINE float length_squared(float3 v)
{
    return dot(v, v);
}

/* Use these, not OpenCL's normalize, which is slow for the sake of extreme lengths. */
INLINE float3 normalize3(float3 v)
{
    return v * fast_rsqrt(dot(v, v));
}

INLINE float3 normalize_or(float3 v, float3 fallback)
{
    const float squared = dot(v, v);
    if (squared > 1e-36f) {
        return v * fast_rsqrt(squared);
    }
    return fallback;
}

INLINE float3 normalize_or_zero(float3 v)
{
    return normalize_or(v, splat3(0));
}

/* The mirror direction. The argument and the result both point away from the surface. */
INLINE float3 reflect(float3 direction, float3 normal)
{
    return normal * (2.0f * dot(direction, normal)) - direction;
}

typedef struct Frame {
    float3 x, y, z;
} Frame;

/* Duff et al. 2017, "Building an Orthonormal Basis, Revisited". The seam is a little below the
 * horizon, so that rounding cannot decide the frame of an upright wall. */
INLINE Frame frame_around(float3 z)
{
    const float side = z.z > -0.01f ? 1.0f : -1.0f;
    const float a = fast_divide(-1.0f, side + z.z);
    const float b = z.x * z.y * a;
    const Frame frame = {vec3(1.0f + side * z.x * z.x * a, side * b, -side * z.x),
                         vec3(b, side + z.y * z.y * a, -z.y), z};
    return frame;
}

INLINE Frame frame_with_tangent(float3 normal, float3 tangent)
{
    const Frame frame = {tangent, cross(normal, tangent), normal};
    return frame;
}

/* The direction of the part of `v` that is perpendicular to the unit vector `axis`. */
INLINE float3 orthonormalize(float3 v, float3 axis)
{
    const float3 side = cross(axis, v);
    return length_squared(side) > 1e-12f * length_squared(v) ? normalize3(cross(side, axis))
                                                             : frame_around(axis).x;
}

INLINE float3 frame_to_world(Frame frame, float3 v)
{
    return frame.x * v.x + frame.y * v.y + frame.z * v.z;
}

INLINE float3 frame_to_local(Frame frame, float3 v)
{
    return vec3(dot(frame.x, v), dot(frame.y, v), dot(frame.z, v));
}

#endif
