/* What an instruction works with. Each has a function run_NAME(Machine *, its struct). */
#ifndef CLEAVE_KERNEL_SHADER_MACHINE_H
#define CLEAVE_KERNEL_SHADER_MACHINE_H

#include "kernel/data/instructions.h"
#include "kernel/geometry/point.h"

/* The stack is a separate array: indexing it would push this whole struct out of registers. */
typedef struct Machine {
    const KernelScene *scene;
    GLOBAL const uint *programs;
    float *stack;
    ShadePoint point; /* Displacement by bump changes its normal. */
} Machine;

/* A large program is slow to build for each branch that it has, so it reads a slot in any case. */
INLINE float get(const Machine *m, Operand operand)
{
    if (LARGE_PROGRAM) {
        const float stacked = m->stack[max(operand, OPERAND_SLOT) - OPERAND_SLOT];
        return operand >= OPERAND_SLOT ? stacked : as_float(operand);
    }
    return operand >= OPERAND_SLOT ? m->stack[operand - OPERAND_SLOT] : as_float(operand);
}

/* For the same reason, it writes what is not wanted to a spare slot after the last. */
INLINE void put(Machine *m, Operand result, float value)
{
    if (LARGE_PROGRAM) {
        m->stack[min(result - OPERAND_SLOT, (uint)STACK_SLOTS)] = value;
    } else if (result != NONE) {
        m->stack[result - OPERAND_SLOT] = value;
    }
}

INLINE float3 get_parts(const Machine *m, Operand x, Operand y, Operand z)
{
    return vec3(get(m, x), get(m, y), get(m, z));
}

INLINE float3 get_normal_parts(const Machine *m, Operand x, Operand y, Operand z)
{
    if (x == OPERAND_IMPLICIT) {
        return m->point.normal;
    }
    return get_parts(m, x, y, z);
}

INLINE void put_parts(Machine *m, Operand x, Operand y, Operand z, float3 value)
{
    put(m, x, value.x);
    put(m, y, value.y);
    put(m, z, value.z);
}

/* These take an Operand3. They are macros since NVIDIA's compiler reads a struct of global memory
 * byte by byte to pass it by value. */
#define get3(m, operand) get_parts(m, (operand).x, (operand).y, (operand).z)
#define get_normal(m, operand) get_normal_parts(m, (operand).x, (operand).y, (operand).z)
#define put3(m, result, value) put_parts(m, (result).x, (result).y, (result).z, value)
#define wanted3(result) (((result).x & (result).y & (result).z) != NONE)

INLINE GLOBAL const float *table_at(const Machine *m, uint offset)
{
    return (GLOBAL const float *)(m->programs + offset);
}

INLINE float fraction(float x)
{
    return x - floor(x);
}

/* The cubic from 0 to 1 that is level at both ends. */
INLINE float ease(float x)
{
    const float t = saturate(x);
    return t * t * (3.0f - 2.0f * t);
}

/* The quintic that is also straight there, for t from 0 to 1. */
INLINE float ease_more(float t)
{
    return t * t * t * (t * (t * 6.0f - 15.0f) + 10.0f);
}

INLINE float3 unit_or_zero(float3 v)
{
    return unit_or(v, splat3(0));
}

/* Rounds down. What no int holds, a NaN included, gives one that is merely large. */
INLINE int floor_to_int(float x)
{
    return (int)floor(fmin(fmax(x, -0x1p30f), 0x1p30f));
}

#endif
