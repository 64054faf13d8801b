/* The Math, Clamp, Map Range and Mix nodes for numbers. As in Cycles, what is undefined gives zero.
 */
#ifndef CLEAVE_KERNEL_SHADER_MATH_NODES_H
#define CLEAVE_KERNEL_SHADER_MATH_NODES_H

#include "kernel/shader/vm.h"

INLINE float safe_power(float base, float exponent)
{
    return base < 0.0f && exponent != trunc(exponent) ? 0.0f : pow(base, exponent);
}

INLINE float smooth_minimum(float a, float b, float width)
{
    const float overlap = safe_divide(fmax(width - fabs(a - b), 0.0f), width);
    return fmin(a, b) - overlap * overlap * overlap * width * (1.0f / 6.0f);
}

/* The operations whose code is long, kept apart so that a program holds it once. */
NOINLINE float math_function(uint type, float a, float b)
{
    switch (type) {
    case MATH_SINE:
        return sin(a);
    case MATH_COSINE:
        return cos(a);
    case MATH_TANGENT:
        return tan(a);
    case MATH_SINH:
        return sinh(a);
    case MATH_COSH:
        return cosh(a);
    case MATH_TANH:
        return tanh(a);
    case MATH_ARCSINE:
        return asin(clamp(a, -1.0f, 1.0f));
    case MATH_ARCCOSINE:
        return safe_acos(a);
    case MATH_ARCTANGENT:
        return atan(a);
    case MATH_ARCTAN2:
        return a == 0.0f && b == 0.0f ? 0.0f : atan2(a, b);
    case MATH_POWER:
        return safe_power(a, b);
    case MATH_LOGARITHM:
        return a > 0.0f && b > 0.0f ? safe_divide(log(a), log(b)) : 0.0f;
    case MATH_MODULO:
        return b != 0.0f ? fmod(a, b) : 0.0f;
    default:
        return exp(a);
    }
}

/* The operations that cut the line into steps, and then the rest. */
NOINLINE float math_steps(uint type, float a, float b, float c)
{
    switch (type) {
    case MATH_ROUND:
        return floor(a + 0.5f);
    case MATH_FLOOR:
        return floor(a);
    case MATH_CEIL:
        return ceil(a);
    case MATH_FRACTION:
        return fraction(a);
    case MATH_TRUNC:
        return trunc(a);
    case MATH_FLOORED_MODULO:
        return b != 0.0f ? a - floor(a / b) * b : 0.0f;
    case MATH_SNAP:
        return floor(safe_divide(a, b)) * b;
    case MATH_WRAP:
        return b != c ? a - (b - c) * floor((a - c) / (b - c)) : c;
    case MATH_PINGPONG:
        return fabs(fraction(safe_divide(a - b, b * 2.0f)) * b * 2.0f - b);
    case MATH_SIGN:
        return a == 0.0f ? 0.0f : copysign(1.0f, a);
    case MATH_COMPARE:
        return a == b || fabs(a - b) <= fmax(c, FLT_EPSILON) ? 1.0f : 0.0f;
    case MATH_SMOOTHMIN:
        return smooth_minimum(a, b, c);
    case MATH_SMOOTHMAX:
        return -smooth_minimum(-a, -b, c);
    default:
        return math_function(type, a, b);
    }
}

INLINE float math_result(uint type, float a, float b, float c)
{
    switch (type) {
    case MATH_ADD:
        return a + b;
    case MATH_SUBTRACT:
        return a - b;
    case MATH_MULTIPLY:
        return a * b;
    case MATH_DIVIDE:
        return safe_divide(a, b);
    case MATH_MULTIPLY_ADD:
        return a * b + c;
    case MATH_MINIMUM:
        return fmin(a, b);
    case MATH_MAXIMUM:
        return fmax(a, b);
    case MATH_LESS_THAN:
        return a < b ? 1.0f : 0.0f;
    case MATH_GREATER_THAN:
        return a > b ? 1.0f : 0.0f;
    case MATH_ABSOLUTE:
        return fabs(a);
    case MATH_SQRT:
        return sqrt(fmax(a, 0.0f));
    case MATH_INVERSESQRT:
        return a > 0.0f ? 1.0f / sqrt(a) : 0.0f;
    case MATH_RADIANS:
        return a * (PI_F / 180.0f);
    case MATH_DEGREES:
        return a * (180.0f / PI_F);
    default:
        return math_steps(type, a, b, c);
    }
}

INLINE float saturate_if(uint condition, float x)
{
    return condition ? saturate(x) : x;
}

MAYBE_INLINE void run_math(ShaderVm *vm, GLOBAL const MathOp *op)
{
    const float value = math_result(op->math_type, stack_load(vm, op->value1),
                                    stack_load(vm, op->value2), stack_load(vm, op->value3));
    stack_store(vm, op->out_value, saturate_if(op->use_clamp, value));
}

INLINE float clamp_between(float x, float a, float b)
{
    return fmin(fmax(x, fmin(a, b)), fmax(a, b));
}

MAYBE_INLINE void run_clamp(ShaderVm *vm, GLOBAL const ClampOp *op)
{
    const float value = stack_load(vm, op->value);
    const float low = stack_load(vm, op->min);
    const float high = stack_load(vm, op->max);
    const bool either_way = op->clamp_type != 0;
    stack_store(vm, op->out_result,
                either_way ? clamp_between(value, low, high) : fmin(fmax(value, low), high));
}

/* `t` is 0 and 1 at the ends of the range that the value comes from. */
INLINE float map_to_range(uint type, uint clamped, float t, float steps, float low, float high)
{
    if (type == RANGE_STEPPED) {
        t = steps > 0.0f ? floor(t * (steps + 1.0f)) / steps : 0.0f;
    } else if (type != RANGE_LINEAR) {
        t = type == RANGE_SMOOTHSTEP ? smoothstep01(t) : smootherstep01(saturate(t));
    }
    return mix(low, high, saturate_if(clamped, t));
}

MAYBE_INLINE void run_map_range(ShaderVm *vm, GLOBAL const MapRangeOp *op)
{
    const float start = stack_load(vm, op->from_min);
    const float span = stack_load(vm, op->from_max) - start;
    const float low = stack_load(vm, op->to_min);
    const float high = stack_load(vm, op->to_max);
    float result = op->clamp ? clamp_between(0.0f, low, high) : 0.0f;
    if (span != 0.0f) {
        result = map_to_range(op->range_type, op->clamp, (stack_load(vm, op->value) - start) / span,
                              stack_load(vm, op->steps), low, high);
    }
    stack_store(vm, op->out_result, result);
}

MAYBE_INLINE void run_vector_map_range(ShaderVm *vm, GLOBAL const VectorMapRangeOp *op)
{
    const float3 start = stack_load3(vm, op->from_min);
    const float3 t =
        safe_divide3(stack_load3(vm, op->vector) - start, stack_load3(vm, op->from_max) - start);
    const float3 steps = stack_load3(vm, op->steps);
    const float3 low = stack_load3(vm, op->to_min);
    const float3 high = stack_load3(vm, op->to_max);
    stack_store3(vm, op->out_vector,
                 vec3(map_to_range(op->range_type, op->use_clamp, t.x, steps.x, low.x, high.x),
                      map_to_range(op->range_type, op->use_clamp, t.y, steps.y, low.y, high.y),
                      map_to_range(op->range_type, op->use_clamp, t.z, steps.z, low.z, high.z)));
}

MAYBE_INLINE void run_mix_float(ShaderVm *vm, GLOBAL const MixFloatOp *op)
{
    const float t = saturate_if(op->use_clamp, stack_load(vm, op->fac));
    stack_store(vm, op->out_result, stack_load(vm, op->a) * (1.0f - t) + stack_load(vm, op->b) * t);
}

MAYBE_INLINE void run_mix_closure_weight(ShaderVm *vm, GLOBAL const MixClosureWeightOp *op)
{
    const float weight = stack_load(vm, op->weight);
    const float share = saturate(stack_load(vm, op->fac));
    stack_store(vm, op->out_weight1, weight * (1.0f - share));
    stack_store(vm, op->out_weight2, weight * share);
}

#endif
