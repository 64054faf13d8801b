/* The host's vectors and transforms in the forms that the kernel reads, and back. */
#ifndef CLEAVE_COMPILED_STORED_H
#define CLEAVE_COMPILED_STORED_H

#include "base/transform.h"
#include "kernel/data/scalars.h"

#include <string.h>

static inline Stored3 store_vector(Vec3 v)
{
    return (Stored3){v.x, v.y, v.z};
}

static inline Vec3 load_vector(Stored3 v)
{
    return (Vec3){v.x, v.y, v.z};
}

static inline Vec3 vector_at(const float *floats, size_t index)
{
    return (Vec3){floats[3 * index], floats[3 * index + 1], floats[3 * index + 2]};
}

static inline StoredTransform store_transform(Transform transform)
{
    StoredTransform stored;
    memcpy(stored.m, transform.m, sizeof stored.m);
    return stored;
}

static inline Transform load_transform(const StoredTransform *stored)
{
    Transform transform;
    memcpy(transform.m, stored->m, sizeof transform.m);
    return transform;
}

/* For integers and floats that share an array. */
static inline float float_of_bits(uint bits)
{
    float number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline uint bits_of_float(float number)
{
    uint bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* The halves of one of a film's Cryptomatte slots. */
static inline uint32_t matte_slot_id(int64_t slot)
{
    return (uint32_t)((uint64_t)slot >> 32);
}

static inline uint32_t matte_slot_weight(int64_t slot)
{
    return (uint32_t)slot;
}

#endif
