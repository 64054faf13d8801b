/* The noise of perlin.h in three dimensions, for a CPU: each lane is one octave of a fractal. */
#ifndef CLEAVE_KERNEL_SHADER_NATIVE_PERLIN_H
#define CLEAVE_KERNEL_SHADER_NATIVE_PERLIN_H

#include "kernel/platform/native_lanes.h"
#include "kernel/shader/perlin.h"

/* Fewer are quicker one at a time. */
#define MIN_WIDE_OCTAVES 2.0f

/* As PerlinCell. A corner's number has a bit for each axis. */
typedef struct WideCells {
    uint8 shifts[8]; /* Of the gradients' constants. */
    Wide3 within;
} WideCells;

/* What each lane multiplies the first octave's place by. */
ALWAYS_INLINE float8 octave_scales(float lacunarity)
{
    const float squared = lacunarity * lacunarity;
    const float4 low = {1, lacunarity, squared, squared * lacunarity};
    return __builtin_shufflevector(low, low * (squared * squared), 0, 1, 2, 3, 4, 5, 6, 7);
}

/* Whether none of the lanes' places needs wrapped_coordinate. */
ALWAYS_INLINE bool within_noise_period(float3 p, float lacunarity)
{
    return sum3(fabs(p)) * fmax(fabs(octave_scales(lacunarity).s7), 1.0f) < NOISE_PERIOD;
}

ALWAYS_INLINE Wide3 wide_scaled(float3 p, float8 scales)
{
    return (Wide3){p.x * scales, p.y * scales, p.z * scales};
}

ALWAYS_INLINE uint8 wide_final_round(uint8 x, uint8 by, uint bits)
{
    return (x ^ by) - (by << bits | by >> (32 - bits));
}

/* As lookup3, of three words. */
ALWAYS_INLINE uint8 wide_lookup3(uint8 a, uint8 b, uint8 c)
{
    c = wide_final_round(c + LOOKUP3_START(3), b + LOOKUP3_START(3), 14);
    a = wide_final_round(a + LOOKUP3_START(3), c, 11);
    b = wide_final_round(b + LOOKUP3_START(3), a, 25);
    c = wide_final_round(c, b, 16);
    a = wide_final_round(a, c, 4);
    b = wide_final_round(b, a, 14);
    return wide_final_round(c, b, 24);
}

ALWAYS_INLINE uint8 wide_cell_index(float8 place, float8 *within)
{
    const int8 truncated = __builtin_convertvector(place, int8);
    const int8 index = truncated + (place < __builtin_convertvector(truncated, float8));
    *within = place - __builtin_convertvector(index, float8);
    return (uint8)index;
}

/* Moves the lanes that `moves` names to the cells that hold `p`. */
ALWAYS_INLINE void wide_cells_find(WideCells *cells, Wide3 p, int8 moves)
{
    Wide3 within;
    const uint8 x = wide_cell_index(p.x, &within.x);
    const uint8 y = wide_cell_index(p.y, &within.y);
    const uint8 z = wide_cell_index(p.z, &within.z);
#pragma unroll
    for (uint i = 0; i < 8; i++) {
        const uint8 shift = (wide_lookup3(x + (i & 1), y + (i >> 1 & 1), z + (i >> 2)) & 15) * 2;
        cells->shifts[i] = (uint8)by_sign((float8)moves, (float8)shift, (float8)cells->shifts[i]);
    }
    cells->within = (Wide3){by_sign((float8)moves, within.x, cells->within.x),
                            by_sign((float8)moves, within.y, cells->within.y),
                            by_sign((float8)moves, within.z, cells->within.z)};
}

ALWAYS_INLINE float8 wide_gradient(uint gradients, uint8 shift)
{
    return (float8)((uint8)gradients << shift & 0xc0000000U);
}

ALWAYS_INLINE float8 wide_blend(float8 from, float8 to, float8 f)
{
    const float8 t = wide_min(wide_max(f * f * f * (f * (f * 6.0f - 15.0f) + 10.0f), 0.0f), 1.0f);
    return from + (to - from) * t;
}

/* As perlin_in_cell. */
ALWAYS_INLINE float8 wide_perlin(const WideCells *cells)
{
    const Wide3 f = cells->within;
    float8 corners[8];
#pragma unroll
    for (uint i = 0; i < 8; i++) {
        corners[i] = wide_gradient(GRADIENTS_X, cells->shifts[i]) * (f.x - (float)(i & 1)) +
                     wide_gradient(GRADIENTS_Y, cells->shifts[i]) * (f.y - (float)(i >> 1 & 1)) +
                     wide_gradient(GRADIENTS_Z, cells->shifts[i]) * (f.z - (float)(i >> 2));
    }
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        corners[i] = wide_blend(corners[i], corners[i + 4], f.z);
    }
    return PERLIN_SCALE * wide_blend(wide_blend(corners[0], corners[2], f.y),
                                     wide_blend(corners[1], corners[3], f.y), f.x);
}

ALWAYS_INLINE float8 perlin_octaves(WideCells *cells, float3 p, float8 scales)
{
    wide_cells_find(cells, wide_scaled(p, scales), -1);
    return wide_perlin(cells);
}

ALWAYS_INLINE int8 is_far_from_cell(float8 within)
{
    return (float8)((int8)(within - 0.5f) & 0x7fffffff) >= 0.5f + PERLIN_MARGIN;
}

/* As perlin_beside. Only the lanes in the bits of `wanted` need be right. */
ALWAYS_INLINE float8 perlin_octaves_beside(WideCells *cells, float3 p, float3 last, float8 scales,
                                           uint wanted)
{
    const Wide3 place = wide_scaled(p, scales);
    cells->within = wide_add(cells->within, wide_subtract(place, wide_scaled(last, scales)));
    const int8 moves = is_far_from_cell(cells->within.x) | is_far_from_cell(cells->within.y) |
                       is_far_from_cell(cells->within.z);
    if (sign_bits(moves) & wanted) {
        wide_cells_find(cells, place, moves);
    }
    return wide_perlin(cells);
}

#endif
