/* The transcendental functions that every path needs, for the CPU. A call to the C library costs a
 * kernel all its vector registers, and each system's library has other speeds and roundings. These
 * are minimax polynomials without branches, within 3e-7. Only native_builtins.h includes this. */
#ifndef CLEAVE_KERNEL_PLATFORM_NATIVE_MATH_H
#define CLEAVE_KERNEL_PLATFORM_NATIVE_MATH_H

/* Adding this rounds a float to a whole number, which is then in the sum's lowest bits. */
#define ROUNDING_BIAS 0x1.8p23f

ALWAYS_INLINE float4 blend_lanes(float4 otherwise, float4 chosen, int4 mask)
{
    return (float4)(((int4)chosen & mask) | ((int4)otherwise & ~mask));
}

/* It is 0 below -87.7 and for a NaN, and infinite above 88.4. */
ALWAYS_INLINE float4 polynomial_exp(float4 x)
{
    x = blend_lanes(-88.0f, x, x > -88.0f);
    x = blend_lanes(88.5f, x, x < 88.5f);
    const float4 biased = x * 1.44269504f + ROUNDING_BIAS;
    const float4 doublings = biased - ROUNDING_BIAS;
    const float4 r = (x - doublings * 0.693359375f) + doublings * 2.12194440e-4f;
    const float4 rr = r * r;
    const float4 rest = (0.499999935f + r * 0.166665207f) +
                        rr * ((0.0416683874f + r * 0.00836870983f) + rr * 0.00138146131f);
    return (1.0f + (r + rr * rest)) * (float4)(((uint4)biased + 127) << 23);
}

/* An angle less its nearest multiple of pi, and the cosine of that multiple. */
typedef struct ReducedAngle {
    float rest, sign;
} ReducedAngle;

/* Pi is subtracted in two parts (Cody and Waite), which is accurate for a few thousand turns. */
ALWAYS_INLINE ReducedAngle reduce_angle(float angle)
{
    const float4 biased = angle * 0.318309886f + ROUNDING_BIAS;
    const float half_turns = biased.x - ROUNDING_BIAS;
    const float rest = (angle - half_turns * 3.140625f) - half_turns * 9.67653590e-4f;
    const float above = rest > -1.6f ? rest : -1.6f;
    return (ReducedAngle){above < 1.6f ? above : 1.6f,
                          ((float4)((uint4)biased << 31 | 0x3f800000U)).x};
}

ALWAYS_INLINE float polynomial_sin(float angle)
{
    const ReducedAngle reduced = reduce_angle(angle);
    const float r = reduced.rest * reduced.sign;
    const float t = reduced.rest * reduced.rest;
    return r + r * t *
                   ((-0.166666596f + t * 0.00833306625f) +
                    t * t * (-0.000198096029f + t * 2.60578062e-06f));
}

ALWAYS_INLINE float polynomial_cos(float angle)
{
    const ReducedAngle reduced = reduce_angle(angle);
    const float t = reduced.rest * reduced.rest;
    return reduced.sign * (1.0f + t * ((-0.499999323f + t * 0.0416639895f) +
                                       t * t * (-0.00138559272f + t * 2.31943863e-05f)));
}

/* Its error is relative, which small solid angles need. Two infinities give a NaN. */
ALWAYS_INLINE float polynomial_atan2(float y, float x)
{
    const float rise = __builtin_fabsf(y);
    const float run = __builtin_fabsf(x);
    const float larger = run > rise ? run : rise;
    const float r = (run < rise ? run : rise) / (larger > FLT_MIN ? larger : FLT_MIN);
    const float t = r * r;
    const float tt = t * t;
    const float low = (-0.333331527f + t * 0.199937728f) + tt * (-0.142110552f + t * 0.106660043f);
    const float high =
        (-0.075522136f + t * 0.0432118528f) + tt * (-0.0163679232f + t * 0.00292069104f);
    float4 angle = r + r * t * (low + tt * tt * high);
    angle = blend_lanes(angle, 1.57079633f - angle, (float4)rise > run);
    angle = blend_lanes(angle, 3.14159265f - angle, (int4)(float4)x >> 31);
    return __builtin_copysignf(angle.x, y);
}

#endif
