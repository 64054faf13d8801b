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

INLINE float get(const Machine *m, Operand operand)
{
    return operand >= OPERAND_SLOT ? m->stack[operand - OPERAND_SLOT] : as_float(operand);
}

INLINE float3 get3(const Machine *m, Operand3 operand)
{
    return vec3(get(m, operand.x), get(m, operand.y), get(m, operand.z));
}

INLINE float3 get_normal(const Machine *m, Operand3 operand)
{
    if (operand.x == OPERAND_IMPLICIT) {
        return m->point.normal;
    }
    return get3(m, operand);
}

INLINE void put(Machine *m, Operand result, float value)
{
    if (result != NONE) {
        m->stack[result - OPERAND_SLOT] = value;
    }
}

INLINE void put3(Machine *m, Operand3 result, float3 value)
{
    put(m, result.x, value.x);
    put(m, result.y, value.y);
    put(m, result.z, value.z);
}

INLINE bool wanted3(Operand3 result)
{
    return (result.x & result.y & result.z) != NONE;
}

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
