/* Arithmetic on numbers. As in Cycles, what is undefined gives zero. */
#ifndef CLEAVE_KERNEL_SHADER_MATH_NODES_H
#define CLEAVE_KERNEL_SHADER_MATH_NODES_H

#include "kernel/shader/machine.h"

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
OUTLINE float math_function(uint type, float a, float b)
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
OUTLINE float math_steps(uint type, float a, float b, float c)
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

REPEATED void run_math(Machine *m, GLOBAL const MathOp *op)
{
    const float value =
        math_result(op->math_type, get(m, op->value1), get(m, op->value2), get(m, op->value3));
    put(m, op->out_value, saturate_if(op->use_clamp, value));
}

INLINE float clamp_between(float x, float a, float b)
{
    return fmin(fmax(x, fmin(a, b)), fmax(a, b));
}

REPEATED void run_clamp(Machine *m, GLOBAL const ClampOp *op)
{
    const float value = get(m, op->value);
    const float low = get(m, op->min);
    const float high = get(m, op->max);
    const bool either_way = op->clamp_type != 0;
    put(m, op->out_result,
        either_way ? clamp_between(value, low, high) : fmin(fmax(value, low), high));
}

/* `t` is 0 and 1 at the ends of the range that the value comes from. */
INLINE float into_range(uint type, uint clamped, float t, float steps, float low, float high)
{
    if (type == RANGE_STEPPED) {
        t = steps > 0.0f ? floor(t * (steps + 1.0f)) / steps : 0.0f;
    } else if (type != RANGE_LINEAR) {
        t = type == RANGE_SMOOTHSTEP ? ease(t) : ease_more(saturate(t));
    }
    return mix(low, high, saturate_if(clamped, t));
}

REPEATED void run_map_range(Machine *m, GLOBAL const MapRangeOp *op)
{
    const float start = get(m, op->from_min);
    const float span = get(m, op->from_max) - start;
    const float low = get(m, op->to_min);
    const float high = get(m, op->to_max);
    float result = op->clamp ? clamp_between(0.0f, low, high) : 0.0f;
    if (span != 0.0f) {
        result = into_range(op->range_type, op->clamp, (get(m, op->value) - start) / span,
                            get(m, op->steps), low, high);
    }
    put(m, op->out_result, result);
}

REPEATED void run_vector_map_range(Machine *m, GLOBAL const VectorMapRangeOp *op)
{
    const float3 start = get3(m, op->from_min);
    const float3 t = safe_divide3(get3(m, op->vector) - start, get3(m, op->from_max) - start);
    const float3 steps = get3(m, op->steps);
    const float3 low = get3(m, op->to_min);
    const float3 high = get3(m, op->to_max);
    put3(m, op->out_vector,
         vec3(into_range(op->range_type, op->use_clamp, t.x, steps.x, low.x, high.x),
              into_range(op->range_type, op->use_clamp, t.y, steps.y, low.y, high.y),
              into_range(op->range_type, op->use_clamp, t.z, steps.z, low.z, high.z)));
}

REPEATED void run_mix_float(Machine *m, GLOBAL const MixFloatOp *op)
{
    const float t = saturate_if(op->use_clamp, get(m, op->fac));
    put(m, op->out_result, get(m, op->a) * (1.0f - t) + get(m, op->b) * t);
}

REPEATED void run_mix_closure_weight(Machine *m, GLOBAL const MixClosureWeightOp *op)
{
    const float weight = get(m, op->weight);
    const float share = saturate(get(m, op->fac));
    put(m, op->out_weight1, weight * (1.0f - share));
    put(m, op->out_weight2, weight * share);
}

#endif
