/* Light nodes at all three samples of a bump, in the modes that the compiler fuses. */
#ifndef CLEAVE_KERNEL_SHADER_BUMP_OPS_H
#define CLEAVE_KERNEL_SHADER_BUMP_OPS_H

#include "kernel/shader/bump_samples.h"
#include "kernel/shader/math_nodes.h"
#include "kernel/shader/table_nodes.h"

MAYBE_INLINE void run_bump_affine(ShaderVm *vm, GLOBAL const BumpAffineOp *op)
{
    stack_store_samples(vm, &op->out_vector, &op->out_vector_x, &op->out_vector_y,
                        samples_mapped(LOAD_AFFINE(op->map), stack_load_samples(vm, op)));
}

/* A sum, a difference, a product, or a product and a sum. */
MAYBE_INLINE void run_bump_math(ShaderVm *vm, GLOBAL const BumpMathOp *op)
{
    const uint type = op->math_type;
    const float3 a = stack_load_xyz(vm, op->value1, op->values_x.x, op->values_y.x);
    const float3 b = stack_load_xyz(vm, op->value2, op->values_x.y, op->values_y.y);
    const float3 c = stack_load_xyz(vm, op->value3, op->values_x.z, op->values_y.z);
    float3 value = a + b * (type == MATH_SUBTRACT ? -1.0f : 1.0f);
    if (type == MATH_MULTIPLY) {
        value = a * b;
    } else if (type == MATH_MULTIPLY_ADD) {
        value = a * b + c;
    }
    if (op->use_clamp) {
        value = fmin(nonnegative3(value), splat3(1));
    }
    stack_store_xyz(vm, op->out_value, op->out_value_x, op->out_value_y, value);
}

/* Only red is read, as of a grey ramp. */
MAYBE_INLINE void run_bump_ramp(ShaderVm *vm, GLOBAL const BumpRampOp *op)
{
    const float3 place = stack_load_xyz(vm, op->fac, op->fac_x, op->fac_y);
    const uint mode = op->interpolate ? SAMPLES_LINEAR : SAMPLES_STEPPED;
    GLOBAL const float *reds = table_at(vm, op->ramp.offset);
    const uint count = op->ramp.count;
    stack_store_xyz(vm, op->out_color.x, op->out_red_x, op->out_red_y,
                    vec3(sample_at(reds, count, 3, place.x, mode),
                         sample_at(reds, count, 3, place.y, mode),
                         sample_at(reds, count, 3, place.z, mode)));
}

/* The modes that warp coordinates: mix, add and linear light. Each is linear in both colours. */
MAYBE_INLINE void run_bump_mix(ShaderVm *vm, GLOBAL const BumpMixOp *op)
{
    const float t = saturate_if(op->use_clamp, stack_load(vm, op->fac));
    const float replaced = op->blend_type == BLEND_MIX ? 1.0f : 0.0f;
    const float middle = op->blend_type == BLEND_LINEAR_LIGHT ? 0.5f : 0.0f;
    const float gain = op->blend_type == BLEND_LINEAR_LIGHT ? 2.0f * t : t;
    const BumpSamples a =
        bump_samples(stack_load3(vm, op->a), stack_load3(vm, op->a_x), stack_load3(vm, op->a_y));
    const BumpSamples b =
        bump_samples(stack_load3(vm, op->b), stack_load3(vm, op->b_x), stack_load3(vm, op->b_y));
    stack_store_samples(vm, &op->out_result, &op->out_result_x, &op->out_result_y,
                        bump_samples(a.center + (b.center - middle - a.center * replaced) * gain,
                                     a.x + (b.x - middle - a.x * replaced) * gain,
                                     a.y + (b.y - middle - a.y * replaced) * gain));
}

#endif
