/* The regular patterns: checks, bricks, gradients, waves and the Magic texture. */
#ifndef CLEAVE_KERNEL_SHADER_PATTERNS_H
#define CLEAVE_KERNEL_SHADER_PATTERNS_H

#include "kernel/shader/noise.h"

/* So that a surface at a whole coordinate does not flicker between two cells. */
INLINE float3 off_the_grid(float3 p)
{
    return (p + 0.000001f) * 0.999999f;
}

REPEATED void run_checker_texture(Machine *m, GLOBAL const CheckerTextureOp *op)
{
    const float3 p = off_the_grid(get3(m, op->vector) * get(m, op->scale));
    const bool odd = (floor_to_int(p.x) ^ floor_to_int(p.y) ^ floor_to_int(p.z)) & 1;
    put3(m, op->out_color, get3(m, odd ? op->color1 : op->color2));
    put(m, op->out_fac, (float)odd);
}

/* From 0 to 1: Elias' integer noise. */
INLINE float brick_shade(int row, int column)
{
    uint n = (((uint)row << 16) + ((uint)column & 0xffffU) + 1013) & 0x7fffffffU;
    n ^= n >> 13;
    return (float)((n * (n * n * 60493 + 19990303) + 1376312589) & 0x7fffffffU) * 0x1p-31f;
}

REPEATED void run_brick_texture(Machine *m, GLOBAL const BrickTextureOp *op)
{
    float2 p = get3(m, op->vector).xy * get(m, op->scale);
    float2 size = vec2(get(m, op->brick_width), get(m, op->row_height));
    const int row = floor_to_int(p.y / size.y);
    if (op->offset_frequency && op->squash_frequency) {
        size.x *= row % op->squash_frequency ? 1.0f : op->squash;
        p.x += row % op->offset_frequency ? 0.0f : size.x * op->offset;
    }
    const int column = floor_to_int(p.x / size.x);
    const float2 within = p - size * vec2(column, row);
    const float2 margins = fmin(within, size - within);
    const float margin = fmin(margins.x, margins.y);
    const float gap = get(m, op->mortar_size);
    const float smooth = get(m, op->mortar_smooth);
    float mortar = 0;
    if (margin < gap) {
        mortar = smooth == 0.0f ? 1.0f : ease((1.0f - margin / gap) / smooth);
    }
    const float3 brick = mix(get3(m, op->color1), get3(m, op->color2),
                             saturate(brick_shade(row, column) + get(m, op->bias)));
    put3(m, op->out_color, mix(brick, get3(m, op->mortar), mortar));
    put(m, op->out_fac, mortar);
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
        return ease(p.x);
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

REPEATED void run_gradient_texture(Machine *m, GLOBAL const GradientTextureOp *op)
{
    const float value = saturate(gradient_at(op->gradient_type, get3(m, op->vector)));
    put3(m, op->out_color, splat3(value));
    put(m, op->out_fac, value);
}

REPEATED void run_wave_texture(Machine *m, GLOBAL const WaveTextureOp *op)
{
    const float3 p = off_the_grid(get3(m, op->vector) * get(m, op->scale));
    const bool rings = op->wave_type != 0;
    /* The choice after the three axes is the diagonal, or spheres. */
    const uint direction = rings ? op->rings_direction : op->bands_direction;
    const float3 axis = vec3(direction == 0, direction == 1, direction == 2);
    const float along = direction == 3 ? 0.5f * sum3(p) : dot(p, axis);
    float phase = 20.0f * (rings ? sqrt(length_squared(p - p * axis)) : along) + get(m, op->phase);
    const float distortion = get(m, op->distortion);
    if (distortion != 0.0f) {
        const Fractal fractal = {
            3, NOISE_FBM, true, get(m, op->detail), get(m, op->detail_roughness), 2, 0, 0};
        const float noise = fractal_noise(fractal, place_in(3, p * get(m, op->detail_scale), 0));
        phase += distortion * (2.0f * noise - 1.0f);
    }
    const float turn = fraction(phase * (0.5f * INV_PI_F));
    const float value = op->profile == PROFILE_SINE  ? 0.5f - 0.5f * fast_cos(TWO_PI_F * turn)
                        : op->profile == PROFILE_SAW ? turn
                                                     : 1.0f - fabs(2.0f * turn - 1.0f);
    put3(m, op->out_color, splat3(value));
    put(m, op->out_fac, value);
}

/* Each step replaces one channel by the sine of a signed sum of all three. A row has the signs,
 * the quarter turns that are added, and the channel. The first three rows read the position. */
enum { MAGIC_STEPS = 13 };
TABLE int magic_steps[MAGIC_STEPS][5] = {{1, 1, 1, 0, 0},    {-1, 1, -1, 1, 1}, {-1, -1, 1, -1, 2},
                                         {1, -1, 1, -1, 1},  {1, -1, -1, 1, 0}, {-1, -1, -1, 0, 2},
                                         {-1, 1, -1, -1, 0}, {-1, 1, 1, 2, 1},  {-1, 1, 1, -1, 1},
                                         {1, 1, 1, 1, 0},    {1, 1, -1, 0, 2},  {-1, -1, 1, -1, 0},
                                         {1, -1, 1, 2, 1}};

OUTLINE float3 magic_color(float3 p, int depth, float distortion)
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

REPEATED void run_magic_texture(Machine *m, GLOBAL const MagicTextureOp *op)
{
    const float3 color =
        magic_color(get3(m, op->vector) * get(m, op->scale), op->depth, get(m, op->distortion));
    put3(m, op->out_color, color);
    put(m, op->out_fac, average3(color));
}

#endif
