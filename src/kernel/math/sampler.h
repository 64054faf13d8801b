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
    SETS_A_STEP
};

INLINE uint pixel_seed(const KernelScene *scene, uint pixel)
{
    return hash_mix(hash_mix(pixel) + scene->params->integrator.seed);
}

/* Flips each bit by a hash of the bits below it. The constants are Vegdahl's, from "Building a
 * Better LK Hash" (2021). */
INLINE uint scramble_upwards(uint x, uint seed)
{
    x ^= x * 0x3d20adeaU;
    x += seed;
    x *= (seed >> 16) | 1;
    x ^= x * 0x05526c56U;
    return x ^ (x * 0x53a22864U);
}

INLINE float scrambled(uint reversed_point, uint seed)
{
    return unit_float(reverse_bits(scramble_upwards(reversed_point, seed)));
}

/* `sobol_table` gives the points of an index's low byte and of its high byte, bits reversed, two
 * dimensions a word. Every 65,536 samples start a newly scrambled sequence. */
REPEATED float4 sample_set(const KernelScene *scene, uint seed_of_pixel, uint sample, uint set)
{
    const uint seed = hash_combine(seed_of_pixel, set + (sample & 0xffff0000U));
    const uint index = reverse_bits(scramble_upwards(reverse_bits(sample), seed));
    GLOBAL const ulong *table = (GLOBAL const ulong *)scene->sobol_table;
    const ulong point = table[index & 255] ^ table[256 + ((index >> 8) & 255)];
    const uint first = (uint)point;
    const uint second = (uint)(point >> 32);
    return vec4(scrambled(first & 0xffffU, hash_mix(seed + 1)),
                scrambled(first >> 16, hash_mix(seed + 2)),
                scrambled(second & 0xffffU, hash_mix(seed + 3)),
                scrambled(second >> 16, hash_mix(seed + 4)));
}

/* Independent numbers, for walks whose length has no bound. */
INLINE float random_next_float(uint *state)
{
    *state += 0x9e3779b9U;
    return unit_float(hash_mix(*state));
}

#endif
