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

MAYBE_INLINE void run_gradient_texture(ShaderVm *vm, GLOBAL const GradientTextureOp *op)
{
    const float value = saturate(gradient_at(op->gradient_type, stack_load3(vm, op->vector)));
    stack_store3(vm, op->out_color, splat3(value));
    stack_store(vm, op->out_fac, value);
}

MAYBE_INLINE void run_wave_texture(ShaderVm *vm, GLOBAL const WaveTextureOp *op)
{
    const float3 p = nudge_off_grid(stack_load3(vm, op->vector) * stack_load(vm, op->scale));
    const bool rings = op->wave_type != 0;
    /* The choice after the three axes is the diagonal, or spheres. */
    const uint direction = rings ? op->rings_direction : op->bands_direction;
    const float3 axis = vec3(direction == 0, direction == 1, direction == 2);
    const float along = direction == 3 ? 0.5f * sum3(p) : dot(p, axis);
    float phase =
        20.0f * (rings ? sqrt(length_squared(p - p * axis)) : along) + stack_load(vm, op->phase);
    const float distortion = stack_load(vm, op->distortion);
    if (distortion != 0.0f) {
        const FractalParams fractal = {
            NOISE_FBM, true, stack_load(vm, op->detail), stack_load(vm, op->detail_roughness), 2,
            0,         0};
        const float noise = fractal_noise3(fractal, p * stack_load(vm, op->detail_scale));
        phase += distortion * (2.0f * noise - 1.0f);
    }
    const float turn = fraction(phase * (0.5f * INV_PI_F));
    const float value = op->profile == PROFILE_SINE  ? 0.5f - 0.5f * fast_cos(TWO_PI_F * turn)
                        : op->profile == PROFILE_SAW ? turn
                                                     : 1.0f - fabs(2.0f * turn - 1.0f);
    stack_store3(vm, op->out_color, splat3(value));
    stack_store(vm, op->out_fac, value);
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
    for (int i = 0; i < 3 + clamp(depth, 0, MAGIC_STEPS - 3); i++) {
        const float3 signs = vec3(magic_steps[i][0], magic_steps[i][1], magic_steps[i][2]);
        const float sum = i < 3 ? dot(signs, start) : dot(signs, channels);
        const float value = gain * sin(sum + (float)magic_steps[i][3] * (0.5f * PI_F));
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
