/* The Gabor Texture node.
 * Lagae et al. 2009, "Procedural Noise using Sparse Gabor Convolution", with the fixed count and
 * signs of Tavernier et al. 2019, summed as a phasor after Tricard et al. 2019. */
#ifndef CLEAVE_KERNEL_SHADER_GABOR_H
#define CLEAVE_KERNEL_SHADER_GABOR_H

#include "kernel/shader/pattern_hash.h"

enum { GABOR_IMPULSES = 8 }; /* In each cell. */

typedef struct GaborParams {
    uint dimensions;
    float frequency, isotropy;
    float azimuth, inclination; /* Of the waves' direction. A flat pattern has only the first. */
} GaborParams;

/* What an impulse's random numbers come from: its cell, then its number. */
INLINE float4 impulse_key(const GaborParams *gabor, float4 cell, int number)
{
    return vec4(cell.x, cell.y, gabor->dimensions == 2 ? (float)number : cell.z, number);
}

INLINE float3 impulse_center(const GaborParams *gabor, float4 key)
{
    if (gabor->dimensions == 2) {
        return vec3(hash_floats(3, key), hash_floats(3, key.zxyw), 0);
    }
    return hash_floats3(4, key);
}

INLINE float3 impulse_direction(const GaborParams *gabor, float4 key)
{
    const float spread = PI_F * gabor->isotropy;
    const float first = hash_floats(gabor->dimensions + 1, key);
    float azimuth = gabor->azimuth + (first - 0.5f) * spread;
    float inclination = 0.5f * PI_F;
    if (gabor->dimensions == 3) {
        azimuth = gabor->azimuth + hash_floats(4, key.zxwy) * spread;
        inclination = gabor->inclination + first * spread;
    }
    const float across = fast_sin(inclination);
    return vec3(across * fast_cos(azimuth), across * fast_sin(azimuth), fast_cos(inclination));
}

NOINLINE float2 gabor_phasor(GaborParams gabor, float4 p)
{
    const float4 home = floor(p);
    const float4 reach = axis_mask(gabor.dimensions);
    float4 offset = -reach;
    float2 sum = vec2(0, 0);
    do {
        /* Adding zero turns -0 into +0, whose bits differ. */
        const float4 cell = home + offset + 0.0f;
        for (int i = 0; i < 3 * GABOR_IMPULSES; i += 3) {
            const float3 away =
                (p - home - offset).xyz - impulse_center(&gabor, impulse_key(&gabor, cell, i + 1));
            const float exponent = PI_F * length_squared(away);
            if (exponent >= PI_F) {
                continue;
            }
            const float coin = hash_floats(gabor.dimensions + 1, impulse_key(&gabor, cell, i + 2));
            const float envelope = fast_exp(-exponent) * (0.5f + 0.5f * fast_cos(exponent));
            const float3 direction = impulse_direction(&gabor, impulse_key(&gabor, cell, i));
            const float phase = TWO_PI_F * fraction(dot(away, direction) * gabor.frequency);
            sum += vec2(fast_cos(phase), fast_sin(phase)) * (coin < 0.5f ? -envelope : envelope);
        }
    } while (next_cell(&offset, reach));
    return sum;
}

MAYBE_INLINE void run_gabor_texture(ShaderVm *vm, GLOBAL const GaborTextureOp *op)
{
    GaborParams gabor = {
        op->type + 2, fmax(stack_load(vm, op->frequency), 0.001f),
        1.0f - saturate(stack_load(vm, op->anisotropy)),
        TWO_PI_F * fraction(stack_load(vm, op->orientation_2d) * (0.5f * INV_PI_F)), 0};
    float deviation = 1; /* The noise's standard deviation, at high frequencies. */
    if (gabor.dimensions == 3) {
        const float3 direction = normalize_or(stack_load3(vm, op->orientation_3d), vec3(0, 0, 1));
        gabor.azimuth = atan2(direction.y, direction.x);
        gabor.inclination = safe_acos(direction.z);
        deviation = 0.84089642f;
    }
    const float4 p = texture_position(gabor.dimensions,
                                      stack_load3(vm, op->vector) * stack_load(vm, op->scale), 0);
    const float2 phasor = gabor_phasor(gabor, p) / (6.0f * deviation);
    stack_store(vm, op->out_value, 0.5f + 0.5f * phasor.y);
    stack_store(vm, op->out_phase, 0.5f + atan2(phasor.y, phasor.x) * (0.5f * INV_PI_F));
    stack_store(vm, op->out_intensity, sqrt(dot(phasor, phasor)));
}

#endif
