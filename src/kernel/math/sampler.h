/* Owen-scrambled Sobol points, four dimensions at a time; each set of four has its own order.
 * Burley 2020, "Practical Hash-based Owen Scrambling". The numbers depend only on the seed, the
 * pixel, the sample and the set. */
#ifndef CLEAVE_KERNEL_MATH_SAMPLER_H
#define CLEAVE_KERNEL_MATH_SAMPLER_H

#include "kernel/math/hash.h"
#include "kernel/scene.h"

/* What a set is for. A path's sets are numbered by its step and then by these. */
enum {
    SET_FILM,
    SET_LENS,
    SET_LIGHT,
    SET_SCATTER,
    SET_VOLUME,
    SET_VOLUME_LIGHT,
    SET_SUBSURFACE,
    SET_SHADER,
    SET_AMBIENT,
    SETS_PER_STEP
};

INLINE uint pixel_seed(const KernelScene *scene, uint pixel)
{
    return hash_mix(hash_mix(pixel) + scene->params->integrator.seed);
}

/* Flips each bit by a hash of the bits below it. The constants are Vegdahl's, from "Building a
 * Better LK Hash" (2021). */
INLINE uint4 laine_karras_permutation(uint4 x, uint4 seed)
{
    x ^= x * 0x3d20adeaU;
    x += seed;
    x *= (seed >> 16) | 1U;
    x ^= x * 0x05526c56U;
    return x ^ (x * 0x53a22864U);
}

/* `sobol_table` gives the points of an index's low byte and of its high byte, bits reversed, two
 * dimensions a word. Every 65,536 samples start a newly scrambled sequence. */
MAYBE_INLINE float4 sobol_sample_set(const KernelScene *scene, uint seed_of_pixel, uint sample,
                                     uint set)
{
    const uint seed = hash_combine(seed_of_pixel, set + (sample & 0xffff0000U));
    const uint index =
        reverse_bits(laine_karras_permutation((uint4)reverse_bits(sample), (uint4)seed).x);
    GLOBAL const ulong *table = (GLOBAL const ulong *)scene->sobol_table;
    const ulong point = table[index & 255] ^ table[256 + ((index >> 8) & 255)];
    const uint first = (uint)point;
    const uint second = (uint)(point >> 32);
    const uint4 parts = {first & 0xffffU, first >> 16, second & 0xffffU, second >> 16};
    const uint4 dimensions = {1, 2, 3, 4};
    const uint4 bits = laine_karras_permutation(parts, hash_mix4(seed + dimensions));
    const uint4 turned = {reverse_bits(bits.x), reverse_bits(bits.y), reverse_bits(bits.z),
                          reverse_bits(bits.w)};
    return convert_float4(as_int4(turned >> 8)) * 0x1p-24f;
}

/* Independent numbers, for random walks whose length has no bound. */
INLINE float random_next_float(uint *state)
{
    *state += 0x9e3779b9U;
    return bits_to_unit_float(hash_mix(*state));
}

#endif
