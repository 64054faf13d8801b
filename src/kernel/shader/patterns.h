/* The Checker, Gradient, Wave and Magic texture nodes. */
#ifndef CLEAVE_KERNEL_SHADER_PATTERNS_H
#define CLEAVE_KERNEL_SHADER_PATTERNS_H

#include "kernel/shader/noise.h"

/* So that a surface at a whole coordinate does not flicker between two cells. */
INLINE float3 nudge_off_grid(float3 p)
{
    return (p + 0.000001f) * 0.999999f;
}

MAYBE_INLINE void run_checker_texture(ShaderVm *vm, GLOBAL const CheckerTextureOp *op)
{
    const float3 p = nudge_off_grid(stack_load3(vm, op->vector) * stack_load(vm, op->scale));
    const bool odd = (floor_to_int(p.x) ^ floor_to_int(p.y) ^ floor_to_int(p.z)) & 1;
    stack_store3(vm, op->out_color, stack_load3(vm, odd ? op->color1 : op->color2));
    stack_store(vm, op->out_fac, (float)odd);
}

INLINE float gradient_at(uint type, float3 p)
{
    /* Just under 1, so that a unit vector gives exactly 0. */
    const float inside = fmax(0.999999f - sqrt(length_squared(p)), 0.0f);
    switch (type) {
    case GRADIENT_LINEAR:
        return p.x;
    case GRADIENT_QUADRATIC:
        return square(fmax(p.x, 0.0f));
    case GRADIENT_EASING:
        return smoothstep01(p.x);
    case GRADIENT_DIAGONAL:
        return 0.5f * (p.x + p.y);
    case GRADIENT_RADIAL:
        return 0.5f + atan2(p.y, p.x) * (0.5f * INV_PI_F);
    case GRADIENT_QUADRATIC_SPHERE:
        return square(inside);
    default:
        return inside;
    }
}

/* The compiler takes the colour of this node, and of Wave, from `fac`. */
MAYBE_INLINE void run_gradient_texture(ShaderVm *vm, GLOBAL const GradientTextureOp *op)
{
    stack_store(vm, op->out_fac,
                saturate(gradient_at(op->gradient_type, stack_load3(vm, op->vector))));
}

/* The sine of an angle in turns, by a fit that is within 1e-6. A bump takes differences of it, so
 * the hardware's own may be too coarse. */
INLINE float sin_turns(float turns)
{
    const float x = turns - floor(turns + 0.5f);
    const float s = x * x;
    return x * (6.28318279f +
                s * (-41.3414193f +
                     s * (81.5961374f + s * (-76.579674f + s * (41.2036821f + s * -12.2687614f)))));
}

/* In radians, before any distortion. */
INLINE float wave_phase(GLOBAL const WaveTextureOp *op, float3 p)
{
    const bool rings = op->wave_type != 0;
    /* The choice after the three axes is the diagonal, or spheres. */
    const uint direction = rings ? op->rings_direction : op->bands_direction;
    const float3 axis = vec3(direction == 0, direction == 1, direction == 2);
    const float along = direction == 3 ? 0.5f * sum3(p) : dot(p, axis);
    return 20.0f * (rings ? sqrt(length_squared(p - p * axis)) : along);
}

INLINE float wave_profile(uint profile, float phase)
{
    const float turn = fraction(phase * (0.5f * INV_PI_F));
    return profile == PROFILE_SINE  ? 0.5f + 0.5f * sin_turns(turn - 0.25f)
           : profile == PROFILE_SAW ? turn
                                    : 1.0f - fabs(2.0f * turn - 1.0f);
}

INLINE FractalParams wave_fractal(const ShaderVm *vm, GLOBAL const WaveTextureOp *op)
{
    const FractalParams fractal = {
        NOISE_FBM, true, stack_load(vm, op->detail), stack_load(vm, op->detail_roughness), 2, 0, 0};
    return fractal;
}

MAYBE_INLINE void run_wave_texture(ShaderVm *vm, GLOBAL const WaveTextureOp *op)
{
    const float3 p = nudge_off_grid(stack_load3(vm, op->vector) * stack_load(vm, op->scale));
    float phase = wave_phase(op, p) + stack_load(vm, op->phase);
    const float distortion = stack_load(vm, op->distortion);
    if (distortion != 0.0f) {
        const float noise =
            fractal_noise3(wave_fractal(vm, op), p * stack_load(vm, op->detail_scale));
        phase += distortion * (2.0f * noise - 1.0f);
    }
    stack_store(vm, op->out_fac, wave_profile(op->profile, phase));
}

MAYBE_INLINE void run_bump_wave(ShaderVm *vm, GLOBAL const BumpWaveOp *op)
{
    GLOBAL const WaveTextureOp *wave = (GLOBAL const WaveTextureOp *)op;
    BumpSamples p = samples_scaled(stack_load_samples(vm, op), stack_load(vm, op->scale));
    p = bump_samples(nudge_off_grid(p.center), nudge_off_grid(p.x), nudge_off_grid(p.y));
    float3 phase = vec3(wave_phase(wave, p.center), wave_phase(wave, p.x), wave_phase(wave, p.y)) +
                   stack_load(vm, op->phase);
    const float distortion = stack_load(vm, op->distortion);
    if (distortion != 0.0f) {
        const float3 noise = fractal_bump_noise(
            wave_fractal(vm, wave), samples_scaled(p, stack_load(vm, op->detail_scale)));
        phase += distortion * (2.0f * noise - 1.0f);
    }
    stack_store_xyz(vm, op->out_fac, op->out_fac_x, op->out_fac_y,
                    vec3(wave_profile(op->profile, phase.x), wave_profile(op->profile, phase.y),
                         wave_profile(op->profile, phase.z)));
}

/* Each step replaces one channel by the sine of a signed sum of all three. A row has the signs,
 * the quarter turns that are added, and the channel. The first three rows read the position. */
enum { MAGIC_STEPS = 13 };
TABLE int magic_steps[MAGIC_STEPS][5] = {{1, 1, 1, 0, 0},    {-1, 1, -1, 1, 1}, {-1, -1, 1, -1, 2},
                                         {1, -1, 1, -1, 1},  {1, -1, -1, 1, 0}, {-1, -1, -1, 0, 2},
                                         {-1, 1, -1, -1, 0}, {-1, 1, 1, 2, 1},  {-1, 1, 1, -1, 1},
                                         {1, 1, 1, 1, 0},    {1, 1, -1, 0, 2},  {-1, -1, 1, -1, 0},
                                         {1, -1, 1, 2, 1}};

NOINLINE float3 magic_color(float3 p, int depth, float distortion)
{
    const float3 start = (p - trunc(p * (0.5f * INV_PI_F)) * TWO_PI_F) * 5.0f;
    const float gain = depth > 0 ? distortion : 1.0f;
    float3 channels = splat3(0);
#pragma unroll
    for (int i = 0; i < MAGIC_STEPS; i++) {
        if (i >= 3 && i - 3 >= depth) {
            break;
        }
        const float3 signs = vec3(magic_steps[i][0], magic_steps[i][1], magic_steps[i][2]);
        const float sum = i < 3 ? dot(signs, start) : dot(signs, channels);
        const float value =
            gain * sin_turns(sum * (0.5f * INV_PI_F) + 0.25f * (float)magic_steps[i][3]);
        const int channel = magic_steps[i][4];
        channels = vec3(channel == 0 ? value : channels.x, channel == 1 ? value : channels.y,
                        channel == 2 ? value : channels.z);
    }
    return 0.5f - channels * (distortion != 0.0f ? 0.5f / distortion : 1.0f);
}

MAYBE_INLINE void run_magic_texture(ShaderVm *vm, GLOBAL const MagicTextureOp *op)
{
    const float3 color = magic_color(stack_load3(vm, op->vector) * stack_load(vm, op->scale),
                                     op->depth, stack_load(vm, op->distortion));
    stack_store3(vm, op->out_color, color);
    stack_store(vm, op->out_fac, average3(color));
}

#endif
