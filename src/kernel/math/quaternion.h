/* Rotations as unit quaternions, held as a float4 whose w is the real part. */
#ifndef CLEAVE_KERNEL_MATH_QUATERNION_H
#define CLEAVE_KERNEL_MATH_QUATERNION_H

#include "kernel/math/vector.h"

/* Shoemake 1985. The host has put both in one hemisphere. */
INLINE float4 quaternion_slerp(float4 from, float4 to, float t)
{
    const float cosine = dot(from, to);
    float4 blend = mix(from, to, t);
    if (cosine < 0.9995f) {
        const float angle = safe_acos(cosine);
        blend = from * fast_sin(angle * (1.0f - t)) + to * fast_sin(angle * t);
    }
    return blend * (1.0f / sqrt(dot(blend, blend)));
}

INLINE float3 quaternion_rotate(float4 q, float3 v)
{
    return v + cross(q.xyz, cross(q.xyz, v) + v * q.w) * 2.0f;
}

#endif
