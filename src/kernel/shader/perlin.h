/* One octave of gradient noise, from about -1 to 1: Perlin 2002, "Improving Noise". Three
 * dimensions are by far the commonest, and have code of their own. */
#ifndef CLEAVE_KERNEL_SHADER_PERLIN_H
#define CLEAVE_KERNEL_SHADER_PERLIN_H

#include "kernel/shader/bump_samples.h"
#include "kernel/shader/pattern_hash.h"

/* The pattern repeats, so that it keeps some precision far away. */
#define NOISE_PERIOD 100000.0f

#define PERLIN_SCALE (0.5f * 0.9820f) /* In three dimensions, for doubled gradients. */
#define PERLIN_MARGIN 0.0625f         /* See perlin_beside. */

/* Whatever `x` is, a NaN included, the result lies within a period or so of zero. */
INLINE float wrapped_coordinate(float x)
{
    const float rest = x - NOISE_PERIOD * trunc(x * (1.0f / NOISE_PERIOD));
    return fmin(fmax(rest, -NOISE_PERIOD), NOISE_PERIOD) + (fabs(x) >= 1000000.0f ? 0.5f : 0.0f);
}

/* The gradients at the corners of a square in x and y, times two. */
typedef struct PerlinFace {
    float4 x, y, z;
} PerlinFace;

/* A cell of the lattice in three dimensions. The hashes are most of the noise's cost. */
typedef struct PerlinCell {
    PerlinFace near, far;
} PerlinCell;

/* A hash picks one of 16 gradients. Each constant holds one component of them all, as the top two
 * bits of the floats 0, 2 and -2. */
#define GRADIENTS_X 0x7777004cU
#define GRADIENTS_Y 0x5f007777U
#define GRADIENTS_Z 0x005f5f13U

ALWAYS_INLINE PerlinFace perlin_face(uint x, uint y, uint z)
{
    const uint4 right = {0, 1, 0, 1};
    const uint4 above = {0, 0, 1, 1};
    const uint start = LOOKUP3_START(3);
    const uint4 shift = lookup3_final(right + x + start, above + y + start, (uint4)(z + start)) * 2;
    const PerlinFace face = {as_float4(shift_word(GRADIENTS_X, shift) & 0xc0000000U),
                             as_float4(shift_word(GRADIENTS_Y, shift) & 0xc0000000U),
                             as_float4(shift_word(GRADIENTS_Z, shift) & 0xc0000000U)};
    return face;
}

/* The cell that holds `p`. `within` is set to where `p` lies in it, from 0 to 1. */
ALWAYS_INLINE PerlinCell perlin_cell(float3 p, float3 *within)
{
    if (!(fabs(p.x) + fabs(p.y) + fabs(p.z) < NOISE_PERIOD)) {
        p = vec3(wrapped_coordinate(p.x), wrapped_coordinate(p.y), wrapped_coordinate(p.z));
    }
    const float3 home = floor(p);
    const uint x = (uint)(int)home.x;
    const uint y = (uint)(int)home.y;
    const uint z = (uint)(int)home.z;
    const PerlinCell cell = {perlin_face(x, y, z), perlin_face(x, y, z + 1)};
    *within = p - home;
    return cell;
}

/* Just outside the cell, this continues the noise with an error of the third order. */
ALWAYS_INLINE float perlin_in_cell(const PerlinCell *cell, float3 f)
{
    const float3 t = fmin(nonnegative3(f * f * f * (f * (f * 6.0f - 15.0f) + 10.0f)), splat3(1));
    const float4 x = f.x - vec4(0, 1, 0, 1);
    const float4 y = f.y - vec4(0, 0, 1, 1);
    const float4 near = cell->near.x * x + cell->near.y * y + cell->near.z * f.z;
    const float4 far = cell->far.x * x + cell->far.y * y + cell->far.z * (f.z - 1.0f);
    const float4 square = near + (far - near) * t.z;
    const float2 row = square.xy + (square.zw - square.xy) * t.y;
    return PERLIN_SCALE * (row.x + (row.y - row.x) * t.x);
}

ALWAYS_INLINE float perlin_noise3(float3 p)
{
    float3 within = p;
    const PerlinCell cell = perlin_cell(p, &within);
    return perlin_in_cell(&cell, within);
}

/* The noise at `p`, which is `step` from the place `within` the cell; both move on to `p`. The
 * noise is smooth to the second order, so a cell serves a sixteenth beyond its walls with an error
 * under 0.005, and far less on average. That lets a warp skip the hashes together. */
ALWAYS_INLINE float perlin_beside(PerlinCell *cell, float3 *within, float3 p, float3 step)
{
    *within += step;
    if (!is_near_cell(*within, PERLIN_MARGIN)) {
        *cell = perlin_cell(p, within);
    }
    return perlin_in_cell(cell, *within);
}

ALWAYS_INLINE float3 perlin_bump_noise(BumpSamples p)
{
    float3 within = p.center;
    PerlinCell cell = perlin_cell(p.center, &within);
    const float center = perlin_in_cell(&cell, within);
    const float x = perlin_beside(&cell, &within, p.x, p.x - p.center);
    return vec3(center, x, perlin_beside(&cell, &within, p.y, p.y - p.x));
}

INLINE float4 negate_by_bit(float4 x, uint4 hash, uint bit)
{
    return as_float4(as_uint4(x) ^ ((hash >> bit) << 31));
}

/* For four corners, the dot product of the offset with the slope that the corner's hash picks. */
INLINE float4 corner_gradients(uint dimensions, uint4 hash, float4 x, float4 y, float4 z, float4 w)
{
    const int4 h = as_int4(hash) & 31;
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

/* In one, two or four dimensions; the unused components of `p` must be zero. The cell's corners
 * are hashed four at a time: a square in x and y. */
INLINE float perlin_noise(uint dimensions, float4 p)
{
    if (!(sum3(fabs(p.xyz)) + fabs(p.w) < NOISE_PERIOD)) {
        p = vec4(wrapped_coordinate(p.x), wrapped_coordinate(p.y), wrapped_coordinate(p.z),
                 wrapped_coordinate(p.w));
    }
    const uint4 right = {0, 1, 0, 1};
    const uint4 above = {0, 0, 1, 1};
    const float4 home = floor(p);
    const float4 f = p - home;
    const float4 t = f * f * f * (f * (f * 6.0f - 15.0f) + 10.0f);
    const uint4 cell = as_uint4(convert_int4(home));
    const uint4 ys = (above + cell.y) * (uint)(dimensions > 1);
    float4 sum = vec4(0, 0, 0, 0);
#pragma nounroll
    for (uint square = 0; square < (dimensions == 4 ? 4 : 1); square++) {
        const uint deep = square & 1;
        const uint late = square >> 1;
        const uint4 hash =
            lookup3(dimensions, right + cell.x, ys, (uint4)(cell.z + deep), (uint4)(cell.w + late));
        sum += corner_gradients(dimensions, hash, f.x - vec4(0, 1, 0, 1), f.y - vec4(0, 0, 1, 1),
                                (float4)(f.z - (float)deep), (float4)(f.w - (float)late)) *
               ((deep ? t.z : 1.0f - t.z) * (late ? t.w : 1.0f - t.w));
    }
    const float2 rows = mix(sum.xz, sum.yw, t.x);
    return mix(rows.x, rows.y, t.y) * (dimensions == 1   ? 0.25f
                                       : dimensions == 2 ? 0.6616f
                                                         : 0.8344f);
}

#endif
