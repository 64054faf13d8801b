/* Fractal sums of gradient noise (Musgrave 1993), and the Noise Texture node. */
#ifndef CLEAVE_KERNEL_SHADER_NOISE_H
#define CLEAVE_KERNEL_SHADER_NOISE_H

#include "kernel/shader/perlin.h"
#if IS_NATIVE
#include "kernel/shader/native_perlin.h"
#endif

typedef struct FractalParams {
    uint type; /* NOISE_ */
    uint normalize;
    float detail, roughness, lacunarity, offset, gain;
} FractalParams;

/* A sum in progress. Its three lanes serve the three samples of a bump. */
typedef struct Octaves {
    float3 value;
    float3 previous; /* Without the latest octave. */
    float3 feedback; /* What the octaves so far let the next one give. */
    float amplitude; /* The next one's. */
    float amplitudes, previous_amplitudes;
} Octaves;

INLINE Octaves no_octaves(void)
{
    const Octaves sum = {splat3(0), splat3(0), splat3(1), 1, 0, 0};
    return sum;
}

/* How many octaves there are. A fraction fades the last one in, except on ridges. */
INLINE float octave_count(const FractalParams *fractal)
{
    const float detail = fmin(fmax(fractal->detail, 0.0f), 15.0f);
    return 1.0f + (fractal->type == NOISE_RIDGED_MULTIFRACTAL ? floor(detail) : detail);
}

INLINE float hybrid_weight(float feedback)
{
    return feedback > 0.001f ? fmin(feedback, 1.0f) : 0.0f;
}

ALWAYS_INLINE void add_octave(Octaves *sum, const FractalParams *fractal, float3 noise)
{
    sum->previous = sum->value;
    if (fractal->type == NOISE_FBM) {
        sum->value += noise * sum->amplitude;
    } else if (fractal->type == NOISE_RIDGED_MULTIFRACTAL) {
        const float3 ridge = fractal->offset - fabs(noise);
        const float3 signal = sum->feedback * ridge * ridge;
        sum->value += signal * sum->amplitude;
        sum->feedback = clamp(signal * fractal->gain, 0.0f, 1.0f);
    } else if (fractal->type == NOISE_MULTIFRACTAL) {
        sum->value = sum->feedback * (1.0f + noise * sum->amplitude);
        sum->feedback = sum->value;
    } else if (fractal->type == NOISE_HETERO_TERRAIN) {
        sum->value += (noise + fractal->offset) * sum->amplitude * sum->feedback;
        sum->feedback = sum->value;
    } else {
        const float3 weight = vec3(hybrid_weight(sum->feedback.x), hybrid_weight(sum->feedback.y),
                                   hybrid_weight(sum->feedback.z));
        const float3 signal = (noise + fractal->offset) * sum->amplitude * weight;
        sum->value += signal;
        sum->feedback = signal * fractal->gain;
    }
    sum->previous_amplitudes = sum->amplitudes;
    sum->amplitudes += sum->amplitude;
    sum->amplitude *= fractal->roughness;
}

/* `excess` is the part of the latest octave that is not wanted. */
INLINE float3 octaves_result(const Octaves *sum, const FractalParams *fractal, float excess)
{
    if (fractal->type == NOISE_FBM && fractal->normalize) {
        return 0.5f + sum->value * fast_divide(0.5f - 0.5f * excess, sum->amplitudes) +
               sum->previous * fast_divide(0.5f * excess, fmax(sum->previous_amplitudes, 1.0f));
    }
    return mix(sum->value, sum->previous, excess);
}

/* A CPU takes several octaves at once. This adds as many of those that are `left` as it pays to,
 * and moves `p` on to the next. Only the centre is sampled unless `is_bump`. */
ALWAYS_INLINE float add_wide_octaves(Octaves *sum, const FractalParams *fractal, BumpSamples *p,
                                     float left, bool is_bump)
{
#if IS_NATIVE
    const float8 scales = octave_scales(fractal->lacunarity);
    while (left > MIN_WIDE_OCTAVES &&
           within_noise_period(fabs(p->center) + fabs(p->x) + fabs(p->y), fractal->lacunarity)) {
        const uint count = min((uint)ceil(left), (uint)LANES);
        WideCells cells = {0};
        float8 noises[3] = {perlin_octaves(&cells, p->center, scales)};
#pragma nounroll
        for (uint i = 1; is_bump && i < 3; i++) {
            noises[i] = perlin_octaves_beside(&cells, i == 1 ? p->x : p->y,
                                              i == 1 ? p->center : p->x, scales, (1U << count) - 1);
        }
        const float *lanes = (const float *)noises;
        for (uint i = 0; i < count; i++) {
            add_octave(sum, fractal,
                       is_bump ? vec3(lanes[i], lanes[LANES + i], lanes[2 * LANES + i])
                               : splat3(lanes[i]));
        }
        *p = samples_scaled(*p, scales.s7 * fractal->lacunarity);
        left -= (float)count;
    }
#endif
    return left;
}

NOINLINE float fractal_noise3(FractalParams fractal, float3 place)
{
    Octaves sum = no_octaves();
    BumpSamples p = bump_samples(place, place, place);
    float left = add_wide_octaves(&sum, &fractal, &p, octave_count(&fractal), false);
    for (bool goes_on = !IS_NATIVE || left > 0.0f; goes_on; goes_on = left > 0.0f) {
        add_octave(&sum, &fractal, splat3(perlin_noise3(p.center)));
        p.center *= fractal.lacunarity;
        left -= 1.0f;
    }
    return octaves_result(&sum, &fractal, -left).x;
}

NOINLINE float3 fractal_bump_noise(FractalParams fractal, BumpSamples p)
{
    Octaves sum = no_octaves();
    float left = add_wide_octaves(&sum, &fractal, &p, octave_count(&fractal), true);
    for (bool goes_on = !IS_NATIVE || left > 0.0f; goes_on; goes_on = left > 0.0f) {
        add_octave(&sum, &fractal, perlin_bump_noise(p));
        p = samples_scaled(p, fractal.lacunarity);
        left -= 1.0f;
    }
    return octaves_result(&sum, &fractal, -left);
}

/* In one, two or four dimensions. */
NOINLINE float fractal_noise(FractalParams fractal, uint dimensions, float4 p)
{
    Octaves sum = no_octaves();
    float left = octave_count(&fractal);
    do {
        add_octave(&sum, &fractal, splat3(perlin_noise(dimensions, p)));
        p *= fractal.lacunarity;
        left -= 1.0f;
    } while (left > 0.0f);
    return octaves_result(&sum, &fractal, -left).x;
}

/* A far place, which gives a pattern unlike that at the origin. The first seeds, one for each
 * axis, are for distortion, and the next two for green and blue. */
NOINLINE float4 noise_offset(uint dimensions, uint seed)
{
    const uint4 lanes = {0, 0x3f800000U, 0x40000000U, 0x40400000U}; /* The floats 0 to 3. */
    const uint4 hash =
        lookup3(dimensions == 1 ? 1 : 2, (uint4)as_uint((float)seed), lanes, (uint4)0, (uint4)0);
    return (100.0f + vec4(hash.x, hash.y, hash.z, hash.w) * (100.0f * 0x1p-32f)) *
           axis_mask(dimensions);
}

/* The same, in three dimensions. */
TABLE Stored3 noise_offsets3[5] = {{186.031281f, 114.955956f, 154.44751f},
                                   {199.839996f, 162.292603f, 154.048233f},
                                   {111.633842f, 157.369385f, 199.088104f},
                                   {165.445282f, 162.768219f, 193.408417f},
                                   {155.580917f, 177.154633f, 138.14003f}};

INLINE FractalParams single_octave(void)
{
    const FractalParams fractal = {NOISE_FBM, false, 0, 0, 0, 0, 0};
    return fractal;
}

INLINE FractalParams load_fractal(const ShaderVm *vm, GLOBAL const NoiseTextureOp *op)
{
    const FractalParams fractal = {op->type,
                                   op->use_normalize,
                                   stack_load(vm, op->detail),
                                   fmax(stack_load(vm, op->roughness), 0.0f),
                                   stack_load(vm, op->lacunarity),
                                   stack_load(vm, op->offset),
                                   stack_load(vm, op->gain)};
    return fractal;
}

/* The noise near `p`, moved by one of the seeds' offsets. */
INLINE float seeded_noise(FractalParams fractal, uint dimensions, float4 p, uint seed)
{
    if (dimensions == 3) {
        return fractal_noise3(fractal, p.xyz + LOAD3(noise_offsets3[seed]));
    }
    return fractal_noise(fractal, dimensions, p + noise_offset(dimensions, seed));
}

/* The compiler takes red from `fac`. */
MAYBE_INLINE void run_noise_texture(ShaderVm *vm, GLOBAL const NoiseTextureOp *op)
{
    const uint dimensions = op->dimensions + 1;
    const FractalParams fractal = load_fractal(vm, op);
    const float4 place =
        texture_position(dimensions, stack_load3(vm, op->vector), stack_load(vm, op->w)) *
        stack_load(vm, op->scale);
    const float distortion = stack_load(vm, op->distortion);
    float4 p = place;
#pragma nounroll
    for (uint axis = 0; axis < dimensions && distortion != 0.0f; axis++) {
        p += vec4(axis == 0, axis == 1, axis == 2, axis == 3) *
             (seeded_noise(single_octave(), dimensions, place, axis) * distortion);
    }
    if (op->out_fac != NONE) {
        stack_store(vm, op->out_fac,
                    dimensions == 3 ? fractal_noise3(fractal, p.xyz)
                                    : fractal_noise(fractal, dimensions, p));
    }
#pragma nounroll
    for (uint i = 0; i < 2; i++) {
        const Operand result = i ? op->out_color.z : op->out_color.y;
        if (result != NONE) {
            stack_store(vm, result, seeded_noise(fractal, dimensions, p, dimensions + i));
        }
    }
}

/* In three dimensions. */
MAYBE_INLINE void run_bump_noise(ShaderVm *vm, GLOBAL const BumpNoiseOp *op)
{
    const FractalParams fractal = load_fractal(vm, (GLOBAL const NoiseTextureOp *)op);
    const BumpSamples place = samples_scaled(stack_load_samples(vm, op), stack_load(vm, op->scale));
    const float distortion = stack_load(vm, op->distortion);
    BumpSamples p = place;
#pragma nounroll
    for (uint axis = 0; axis < 3 && distortion != 0.0f; axis++) {
        const float3 along = vec3(axis == 0, axis == 1, axis == 2) * distortion;
        const float3 noise =
            fractal_bump_noise(single_octave(), samples_moved(place, LOAD3(noise_offsets3[axis])));
        p = bump_samples(p.center + along * noise.x, p.x + along * noise.y, p.y + along * noise.z);
    }
    if ((op->out_fac & op->out_fac_x & op->out_fac_y) != NONE) {
        stack_store_xyz(vm, op->out_fac, op->out_fac_x, op->out_fac_y,
                        fractal_bump_noise(fractal, p));
    }
#pragma nounroll
    for (uint i = 0; i < 2; i++) {
        const Operand center = i ? op->out_color.z : op->out_color.y;
        const Operand x = i ? op->out_color_x.z : op->out_color_x.y;
        const Operand y = i ? op->out_color_y.z : op->out_color_y.y;
        if ((center & x & y) != NONE) {
            stack_store_xyz(
                vm, center, x, y,
                fractal_bump_noise(fractal, samples_moved(p, LOAD3(noise_offsets3[3 + i]))));
        }
    }
}

#endif
