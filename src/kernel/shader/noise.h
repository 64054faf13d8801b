/* Gradient noise (Perlin 2002, "Improving Noise") and its fractal sums (Musgrave 1993). */
#ifndef CLEAVE_KERNEL_SHADER_NOISE_H
#define CLEAVE_KERNEL_SHADER_NOISE_H

#include "kernel/shader/pattern_hash.h"

INLINE float4 negate_by_bit(float4 x, uint4 hash, uint bit)
{
    return as_float4(as_uint4(x) ^ ((hash >> bit) << 31));
}

/* For four corners, the dot product of the offset with the slope that the corner's hash picks. */
INLINE float4 corner_gradients(uint dimensions, uint4 hash, float4 x, float4 y, float4 z, float4 w)
{
    const int4 h = as_int4(hash) & (dimensions == 4 ? 31 : 15);
    if (dimensions == 3) {
        return negate_by_bit(select(y, x, h < 8), hash, 0) +
               negate_by_bit(select(select(z, x, (h & 13) == 12), y, h < 4), hash, 1);
    }
    if (dimensions == 2) {
        const int4 swapped = (h & 4) != 0;
        return negate_by_bit(select(x, y, swapped), hash, 0) +
               negate_by_bit(2.0f * select(y, x, swapped), hash, 1);
    }
    if (dimensions == 1) {
        return negate_by_bit(x * convert_float4((h & 7) + 1), hash, 3);
    }
    return negate_by_bit(select(y, x, h < 24), hash, 0) +
           negate_by_bit(select(z, y, h < 16), hash, 1) +
           negate_by_bit(select(w, z, h < 8), hash, 2);
}

/* The pattern repeats every 100,000 units, so that it keeps some precision far away. */
NOINLINE float wrapped_coordinate(float x)
{
    return fmod(x, 100000.0f) + (fabs(x) >= 1000000.0f ? 0.5f : 0.0f);
}

/* The cell's corners are hashed four at a time: a square in x and y. */
INLINE float perlin_noise(uint dimensions, float4 p)
{
    const uint4 right = {0, 1, 0, 1};
    const uint4 above = {0, 0, 1, 1};
    const float4 home = floor(p);
    const float4 f = p - home;
    const float4 t = f * f * f * (f * (f * 6.0f - 15.0f) + 10.0f);
    const uint4 cell = as_uint4(convert_int4(clamp(home, -0x1p30f, 0x1p30f)));
    const uint4 ys = (above + cell.y) * (uint)(dimensions > 1);
    float4 sum = vec4(0, 0, 0, 0);
    for (uint square = 0; square < (dimensions > 2 ? 2 * dimensions - 4 : 1); square++) {
        const uint deep = square & 1;
        const uint late = square >> 1;
        const uint4 hash =
            lookup3(dimensions, right + cell.x, ys, (uint4)(cell.z + deep), (uint4)(cell.w + late));
        sum += corner_gradients(dimensions, hash, f.x - vec4(0, 1, 0, 1), f.y - vec4(0, 0, 1, 1),
                                (float4)(f.z - (float)deep), (float4)(f.w - (float)late)) *
               ((deep ? t.z : 1.0f - t.z) * (late ? t.w : 1.0f - t.w));
    }
    const float2 rows = mix(sum.xz, sum.yw, t.x);
    return mix(rows.x, rows.y, t.y);
}

/* From about -1 to 1. The unused components of `p` must be zero. */
NOINLINE float signed_noise(uint dimensions, float4 p)
{
    if (!(fmax(max3(fabs(p.xyz)), fabs(p.w)) < 100000.0f)) {
        p = vec4(wrapped_coordinate(p.x), wrapped_coordinate(p.y), wrapped_coordinate(p.z),
                 wrapped_coordinate(p.w));
    }
    if (dimensions == 3) { /* By far the commonest, so it has its own copy. */
        return 0.9820f * perlin_noise(3, p);
    }
    return (dimensions == 1   ? 0.25f
            : dimensions == 2 ? 0.6616f
                              : 0.8344f) *
           perlin_noise(dimensions, p);
}

typedef struct FractalParams {
    uint dimensions;
    uint type; /* NOISE_ */
    uint normalize;
    float detail, roughness, lacunarity, offset, gain;
} FractalParams;

typedef struct Octaves {
    float value;
    float feedback; /* What the octaves so far let the next one give. */
    float amplitude, amplitudes;
} Octaves;

INLINE Octaves add_octave(Octaves sum, const FractalParams *fractal, float noise)
{
    const float lifted = (noise + fractal->offset) * sum.amplitude;
    switch (fractal->type) {
    case NOISE_FBM:
        sum.value += noise * sum.amplitude;
        break;
    case NOISE_MULTIFRACTAL:
        sum.value = sum.feedback * (1.0f + noise * sum.amplitude);
        sum.feedback = sum.value;
        break;
    case NOISE_HETERO_TERRAIN:
        sum.value += lifted * sum.feedback;
        sum.feedback = sum.value;
        break;
    case NOISE_HYBRID_MULTIFRACTAL:
        sum.feedback = sum.feedback > 0.001f ? fmin(sum.feedback, 1.0f) : 0.0f;
        sum.value += lifted * sum.feedback;
        sum.feedback *= fractal->gain * lifted;
        break;
    default:
        sum.feedback *= square(fractal->offset - fabs(noise));
        sum.value += sum.feedback * sum.amplitude;
        sum.feedback = saturate(sum.feedback * fractal->gain);
    }
    sum.amplitudes += sum.amplitude;
    sum.amplitude *= fractal->roughness;
    return sum;
}

/* A fraction of detail fades the next octave in, except on ridges. */
NOINLINE float fractal_noise(FractalParams fractal, float4 p)
{
    float detail = fmin(fmax(fractal.detail, 0.0f), 15.0f);
    detail = fractal.type == NOISE_RIDGED_MULTIFRACTAL ? floor(detail) : detail;
    const bool normalize = fractal.type == NOISE_FBM && fractal.normalize;
    Octaves sum = {0, 1, 1, 0};
    float result = 0;
    for (int octave = 0; (float)octave < detail + 1.0f; octave++) {
        sum = add_octave(sum, &fractal, signed_noise(fractal.dimensions, p));
        const float value = normalize ? 0.5f + 0.5f * sum.value / sum.amplitudes : sum.value;
        result = mix(result, value, fmin(detail + 1.0f - (float)octave, 1.0f));
        p *= fractal.lacunarity;
    }
    return result;
}

/* A far place, which gives a pattern unlike that at the origin. */
NOINLINE float4 noise_random_offset(uint dimensions, uint seed)
{
    const uint4 lanes = {0, 0x3f800000U, 0x40000000U, 0x40400000U}; /* The floats 0 to 3. */
    const uint4 hash =
        lookup3(dimensions == 1 ? 1 : 2, (uint4)as_uint((float)seed), lanes, (uint4)0, (uint4)0);
    return (100.0f + vec4(hash.x, hash.y, hash.z, hash.w) * (100.0f * 0x1p-32f)) *
           axis_mask(dimensions);
}

MAYBE_INLINE void run_noise_texture(ShaderVm *vm, GLOBAL const NoiseTextureOp *op)
{
    const uint dimensions = op->dimensions + 1;
    const FractalParams fractal = {dimensions,
                                   op->type,
                                   op->use_normalize,
                                   stack_load(vm, op->detail),
                                   fmax(stack_load(vm, op->roughness), 0.0f),
                                   stack_load(vm, op->lacunarity),
                                   stack_load(vm, op->offset),
                                   stack_load(vm, op->gain)};
    const float4 place =
        texture_position(dimensions, stack_load3(vm, op->vector), stack_load(vm, op->w)) *
        stack_load(vm, op->scale);
    const float distortion = stack_load(vm, op->distortion);
    float4 p = place;
    for (uint axis = 0; axis < dimensions && distortion != 0.0f; axis++) {
        p += vec4(axis == 0, axis == 1, axis == 2, axis == 3) *
             (signed_noise(dimensions, place + noise_random_offset(dimensions, axis)) * distortion);
    }
    const float value = fractal_noise(fractal, p);
    stack_store(vm, op->out_fac, value);
    stack_store(vm, op->out_color.x, value);
    for (uint i = 0; i < 2; i++) {
        const Operand result = i ? op->out_color.z : op->out_color.y;
        if (result != NONE) {
            stack_store(
                vm, result,
                fractal_noise(fractal, p + noise_random_offset(dimensions, dimensions + i)));
        }
    }
}

#endif
