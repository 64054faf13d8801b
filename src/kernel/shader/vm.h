/* The state of the shader VM, and the loads and stores of its stack. Each instruction has a
 * function run_NAME(ShaderVm *, its struct). */
#ifndef CLEAVE_KERNEL_SHADER_VM_H
#define CLEAVE_KERNEL_SHADER_VM_H

#include "kernel/data/instructions.h"
#include "kernel/geometry/shade_point.h"

/* The stack is a separate array: indexing it would push this whole struct out of registers. */
typedef struct ShaderVm {
    const KernelScene *scene;
    GLOBAL const uint *programs;
    float *stack;
    ShadePoint point; /* Displacement by bump changes its normal. */
} ShaderVm;

/* A large program is slow to build for each branch that it has, so it reads a slot in any case. */
INLINE float stack_load(const ShaderVm *vm, Operand operand)
{
    if (LARGE_PROGRAM) {
        const float stacked = vm->stack[max(operand, OPERAND_SLOT) - OPERAND_SLOT];
        return operand >= OPERAND_SLOT ? stacked : as_float(operand);
    }
    return operand >= OPERAND_SLOT ? vm->stack[operand - OPERAND_SLOT] : as_float(operand);
}

/* For the same reason, it writes what is not wanted to a spare slot after the last. */
INLINE void stack_store(ShaderVm *vm, Operand result, float value)
{
    if (LARGE_PROGRAM) {
        vm->stack[min(result - OPERAND_SLOT, (uint)STACK_SLOTS)] = value;
    } else if (result != NONE) {
        vm->stack[result - OPERAND_SLOT] = value;
    }
}

INLINE float3 stack_load_xyz(const ShaderVm *vm, Operand x, Operand y, Operand z)
{
    return vec3(stack_load(vm, x), stack_load(vm, y), stack_load(vm, z));
}

INLINE float3 stack_load_normal_xyz(const ShaderVm *vm, Operand x, Operand y, Operand z)
{
    if (x == OPERAND_IMPLICIT) {
        return vm->point.normal;
    }
    return stack_load_xyz(vm, x, y, z);
}

INLINE void stack_store_xyz(ShaderVm *vm, Operand x, Operand y, Operand z, float3 value)
{
    stack_store(vm, x, value.x);
    stack_store(vm, y, value.y);
    stack_store(vm, z, value.z);
}

/* These take an Operand3. They are macros since NVIDIA's compiler reads a struct of global memory
 * byte by byte to pass it by value. */
#define stack_load3(vm, operand) stack_load_xyz(vm, (operand).x, (operand).y, (operand).z)
#define stack_load_normal(vm, operand) \
    stack_load_normal_xyz(vm, (operand).x, (operand).y, (operand).z)
#define stack_store3(vm, result, value) \
    stack_store_xyz(vm, (result).x, (result).y, (result).z, value)
#define output_used3(result) (((result).x & (result).y & (result).z) != NONE)

INLINE GLOBAL const float *table_at(const ShaderVm *vm, uint offset)
{
    return (GLOBAL const float *)(vm->programs + offset);
}

#endif
