/* The hashes behind the procedural textures. A pattern is Cycles' only with these very ones. */
#ifndef CLEAVE_KERNEL_SHADER_PATTERN_HASH_H
#define CLEAVE_KERNEL_SHADER_PATTERN_HASH_H

#include "kernel/shader/vm.h"

/* One round of lookup3's final mixing, and one of its mixing between blocks. */
INLINE uint4 rotate_left(uint4 x, uint bits)
{
    return (x << bits) | (x >> (32 - bits));
}

INLINE uint4 final_round(uint4 x, uint4 by, uint bits)
{
    return (x ^ by) - rotate_left(by, bits);
}

INLINE void block_round(uint4 *x, uint4 *by, uint4 other, uint bits)
{
    *x = (*x - *by) ^ rotate_left(*by, bits);
    *by += other;
}

#define LOOKUP3_START(words) (0xdeadbeefU + 4 * (words) + 13)

ALWAYS_INLINE uint4 lookup3_final(uint4 a, uint4 b, uint4 c)
{
    c = final_round(c, b, 14);
    a = final_round(a, c, 11);
#ifdef LOOKUP3_TAIL
    return LOOKUP3_TAIL(a, b, c);
#else
    b = final_round(b, a, 25);
    c = final_round(c, b, 16);
    a = final_round(a, c, 4);
    b = final_round(b, a, 14);
    return final_round(c, b, 24);
#endif
}

/* Jenkins' lookup3 (2006) with a seed of 13, of four keys at once. A key has `words` words, and
 * the others must be zero. */
ALWAYS_INLINE uint4 lookup3(uint words, uint4 first, uint4 second, uint4 third, uint4 fourth)
{
    const uint start = LOOKUP3_START(words);
    uint4 a = first + start;
    uint4 b = second + start;
    uint4 c = third + start;
    if (words == 4) {
        block_round(&a, &c, b, 4);
        block_round(&b, &a, c, 6);
        block_round(&c, &b, a, 8);
        block_round(&a, &c, b, 16);
        block_round(&b, &a, c, 19);
        block_round(&c, &b, a, 4);
        a += fourth;
    }
    return lookup3_final(a, b, c);
}

/* From 0 to 1, by the bits of the first `words` components. */
NOINLINE float hash_floats(uint words, float4 key)
{
    const uint4 hash =
        lookup3(words, (uint4)as_uint(key.x), (uint4)(words > 1 ? as_uint(key.y) : 0),
                (uint4)(words > 2 ? as_uint(key.z) : 0), (uint4)as_uint(key.w));
    return (float)hash.x * 0x1p-32f;
}

/* Three such numbers, of which the first is hash_floats' own. */
INLINE float3 hash_floats3(uint words, float4 key)
{
    const float first = hash_floats(words, key);
    if (words == 4) {
        return vec3(first, hash_floats(4, key.zxwy), hash_floats(4, key.wzyx));
    }
    float3 result = splat3(first);
    for (int i = 1; i <= 2; i++) {
        const float salt = (float)i;
        result.y = result.z;
        result.z = hash_floats(
            words + 1, vec4(key.x, words == 1 ? salt : key.y, words == 2 ? salt : key.z, salt));
    }
    return result;
}

#define PCG_MULTIPLIER 1664525U
#define PCG_INCREMENT 1013904223U

INLINE uint4 pcg_shift(uint4 v)
{
    return v ^ as_uint4(as_int4(v) >> 16);
}

INLINE uint4 pcg_stir(uint dimensions, uint4 v)
{
    if (dimensions == 2) {
        v.x += v.y * PCG_MULTIPLIER;
        v.y += v.x * PCG_MULTIPLIER;
        return v;
    }
    v.x += v.y * (dimensions == 3 ? v.z : v.w);
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    return v;
}

/* Numbers from 0 to 1 for a cell of a grid of two to four dimensions. Jarzynski and Olano 2020,
 * "Hash Functions for GPU Rendering": PCG, but with the sign kept in the shift. */
INLINE float4 hash_cell(uint dimensions, float4 cell)
{
    uint4 v = {(uint)floor_to_int(cell.x), (uint)floor_to_int(cell.y), (uint)floor_to_int(cell.z),
               (uint)floor_to_int(cell.w)};
    v = pcg_stir(dimensions, v * PCG_MULTIPLIER + PCG_INCREMENT);
    v = pcg_stir(dimensions, pcg_shift(v)) & 0x7fffffffU;
    return vec4((int)v.x, (int)v.y, (int)v.z, (int)v.w) * 0x1p-31f;
}

/* From 0 to 1: Hugo Elias' integer noise, which is a cubic modulo 2^31 of the key, once folded. */
INLINE float hash_elias(uint key)
{
    const uint low_bits = 0x7fffffffU;
    const uint x = (key & low_bits) ^ ((key & low_bits) >> 13);
    return (float)((60493U * x * x * x + 19990303U * x + 1376312589U) & low_bits) * 0x1p-31f;
}

/* One for each axis in use, and otherwise zero. */
INLINE float4 axis_mask(uint dimensions)
{
    return vec4(1, dimensions > 1, dimensions > 2, dimensions > 3);
}

/* A texture's place in as many dimensions as it has. One dimension is `w`. */
INLINE float4 texture_position(uint dimensions, float3 vector, float w)
{
    return vec4(dimensions == 1 ? w : vector.x, dimensions > 1 ? vector.y : 0.0f,
                dimensions > 2 ? vector.z : 0.0f, dimensions > 3 ? w : 0.0f);
}

/* Steps `offset`, x first, through the cells from -reach to reach. False after the last. */
INLINE bool next_cell(float4 *offset, float4 reach)
{
    float4 next = *offset;
    bool carry = next.x >= reach.x;
    next.x = carry ? -reach.x : next.x + 1.0f;
    if (carry) {
        carry = next.y >= reach.y;
        next.y = carry ? -reach.y : next.y + 1.0f;
    }
    if (carry) {
        carry = next.z >= reach.z;
        next.z = carry ? -reach.z : next.z + 1.0f;
    }
    next.w += carry ? 1.0f : 0.0f;
    *offset = next;
    return next.w <= reach.w;
}

MAYBE_INLINE void run_white_noise_texture(ShaderVm *vm, GLOBAL const WhiteNoiseTextureOp *op)
{
    const uint dimensions = op->dimensions + 1;
    const float3 color =
        hash_floats3(dimensions, texture_position(dimensions, stack_load3(vm, op->vector),
                                                  stack_load(vm, op->w)));
    stack_store(vm, op->out_value, color.x);
    stack_store3(vm, op->out_color, color);
}

#endif
