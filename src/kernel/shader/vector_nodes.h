/* The nodes that work on vectors: Vector Math, Mapping, rotation, mixing and projection. */
#ifndef CLEAVE_KERNEL_SHADER_VECTOR_NODES_H
#define CLEAVE_KERNEL_SHADER_VECTOR_NODES_H

#include "kernel/shader/math_nodes.h"

/* The Math node's operation that does the same to each component. */
INLINE uint componentwise_operation(uint type)
{
    switch (type) {
    case VECTOR_SNAP:
        return MATH_SNAP;
    case VECTOR_ROUND:
        return MATH_ROUND;
    case VECTOR_MODULO:
        return MATH_MODULO;
    case VECTOR_WRAP:
        return MATH_WRAP;
    case VECTOR_CEIL:
        return MATH_CEIL;
    case VECTOR_POWER:
        return MATH_POWER;
    case VECTOR_SIGN:
        return MATH_SIGN;
    default:
        return MATH_SINE + (type - VECTOR_SINE);
    }
}

/* `eta` is the near side's index over the far side's. */
INLINE float3 vector_refract(float3 incident, float3 normal, float eta)
{
    const float cosine = dot(normal, incident);
    const float k = 1.0f - eta * eta * (1.0f - cosine * cosine);
    if (k < 0.0f) {
        return splat3(0);
    }
    return incident * eta - normal * (eta * cosine + sqrt(k));
}

NOINLINE float3 vector_function(uint type, float3 a, float3 b, float3 c, float scale)
{
    switch (type) {
    case VECTOR_DIVIDE:
        return safe_divide3(a, b);
    case VECTOR_CROSS_PRODUCT:
        return cross(a, b);
    case VECTOR_PROJECT:
        return b * safe_divide(dot(a, b), dot(b, b));
    case VECTOR_REFLECT:
        return -reflect(a, normalize_or_zero(b));
    case VECTOR_REFRACT:
        return vector_refract(a, normalize_or_zero(b), scale);
    case VECTOR_FACEFORWARD:
        return a * (dot(c, b) < 0.0f ? 1.0f : -1.0f);
    case VECTOR_NORMALIZE:
        return normalize_or_zero(a);
    case VECTOR_FLOOR:
        return floor(a);
    case VECTOR_FRACTION:
        return a - floor(a);
    case VECTOR_ABSOLUTE:
        return fabs(a);
    case VECTOR_MINIMUM:
        return fmin(a, b);
    case VECTOR_MAXIMUM:
        return fmax(a, b);
    default:
        type = componentwise_operation(type);
        return vec3(math_steps(type, a.x, b.x, c.x), math_steps(type, a.y, b.y, c.y),
                    math_steps(type, a.z, b.z, c.z));
    }
}

MAYBE_INLINE void run_vector_math(ShaderVm *vm, GLOBAL const VectorMathOp *op)
{
    const float3 a = stack_load3(vm, op->vector1);
    const float3 b = stack_load3(vm, op->vector2);
    float3 vector = splat3(0);
    float value = 0;
    switch (op->math_type) {
    case VECTOR_ADD:
        vector = a + b;
        break;
    case VECTOR_SUBTRACT:
        vector = a - b;
        break;
    case VECTOR_MULTIPLY:
        vector = a * b;
        break;
    case VECTOR_MULTIPLY_ADD:
        vector = a * b + stack_load3(vm, op->vector3);
        break;
    case VECTOR_SCALE:
        vector = a * stack_load(vm, op->scale);
        break;
    case VECTOR_DOT_PRODUCT:
        value = dot(a, b);
        break;
    case VECTOR_DISTANCE:
        value = sqrt(length_squared(a - b));
        break;
    case VECTOR_LENGTH:
        value = sqrt(length_squared(a));
        break;
    default:
        vector = vector_function(op->math_type, a, b, stack_load3(vm, op->vector3),
                                 stack_load(vm, op->scale));
    }
    stack_store(vm, op->out_value, value);
    stack_store3(vm, op->out_vector, vector);
}

MAYBE_INLINE void run_dot(ShaderVm *vm, GLOBAL const DotOp *op)
{
    stack_store(vm, op->out_value, dot(stack_load3(vm, op->a), stack_load3(vm, op->b)));
}

MAYBE_INLINE void run_affine(ShaderVm *vm, GLOBAL const AffineOp *op)
{
    stack_store3(vm, op->out_vector,
                 affine_point(LOAD_AFFINE(op->map), stack_load3(vm, op->vector)));
}

MAYBE_INLINE void run_normal(ShaderVm *vm, GLOBAL const NormalOp *op)
{
    const float3 direction = normalize_or_zero(LOAD3(op->direction));
    stack_store(vm, op->out_dot, dot(direction, normalize_or_zero(stack_load3(vm, op->normal))));
    stack_store3(vm, op->out_normal, direction);
}

/* Rodrigues' formula. A zero angle changes no bit. */
NOINLINE float3 rotate_about_axis(float3 v, float3 axis, float angle)
{
    const float3 across = cross(axis, v);
    return v + across * sin(angle) + cross(axis, across) * (1.0f - cos(angle));
}

/* About x, then y, then z; or all of that undone. */
INLINE float3 rotate_euler(float3 v, float3 angles, bool undo)
{
    for (int step = 0; step < 3; step++) {
        const int i = undo ? 2 - step : step;
        const float3 axis = vec3(i == 0, i == 1, i == 2);
        v = rotate_about_axis(v, axis, dot(axis, angles) * (undo ? -1.0f : 1.0f));
    }
    return v;
}

MAYBE_INLINE void run_mapping(ShaderVm *vm, GLOBAL const MappingOp *op)
{
    const uint type = op->mapping_type;
    const float3 location = stack_load3(vm, op->location);
    const float3 scale = stack_load3(vm, op->scale);
    float3 v = stack_load3(vm, op->vector);
    if (type == MAP_TEXTURE) {
        v -= location;
    } else if (type == MAP_NORMAL) {
        v = normalize_or_zero(safe_divide3(v, scale));
    } else {
        v *= scale;
    }
    v = rotate_euler(v, stack_load3(vm, op->rotation), type == MAP_TEXTURE);
    if (type == MAP_TEXTURE) {
        v = safe_divide3(v, scale);
    } else if (type == MAP_POINT) {
        v += location;
    }
    stack_store3(vm, op->out_vector, v);
}

MAYBE_INLINE void run_vector_rotate(ShaderVm *vm, GLOBAL const VectorRotateOp *op)
{
    const uint type = op->rotate_type;
    const float3 center = stack_load3(vm, op->center);
    float3 v = stack_load3(vm, op->vector) - center;
    if (type == ROTATE_EULER_XYZ) {
        v = rotate_euler(v, stack_load3(vm, op->rotation), op->invert);
    } else {
        float3 axis = vec3(type == ROTATE_X_AXIS, type == ROTATE_Y_AXIS, type == ROTATE_Z_AXIS);
        if (type == ROTATE_AXIS) {
            axis = normalize_or_zero(stack_load3(vm, op->axis));
        }
        v = rotate_about_axis(v, axis, stack_load(vm, op->angle) * (op->invert ? -1.0f : 1.0f));
    }
    stack_store3(vm, op->out_vector, v + center);
}

INLINE float3 vector_mixture(float3 a, float3 b, float3 t, uint clamped)
{
    if (clamped) {
        t = clamp(t, 0.0f, 1.0f);
    }
    return a * (1.0f - t) + b * t;
}

MAYBE_INLINE void run_mix_vector(ShaderVm *vm, GLOBAL const MixVectorOp *op)
{
    stack_store3(vm, op->out_result,
                 vector_mixture(stack_load3(vm, op->a), stack_load3(vm, op->b),
                                splat3(stack_load(vm, op->fac)), op->use_clamp));
}

MAYBE_INLINE void run_mix_vector_non_uniform(ShaderVm *vm, GLOBAL const MixVectorNonUniformOp *op)
{
    stack_store3(vm, op->out_result,
                 vector_mixture(stack_load3(vm, op->a), stack_load3(vm, op->b),
                                stack_load3(vm, op->fac), op->use_clamp));
}

/* The turn about z, from 0 to 1 clockwise from -x. */
INLINE float longitude_of(float x, float y)
{
    return 0.5f - atan2(y, x) * (0.5f * INV_PI_F);
}

INLINE float latitude_of(float3 v)
{
    return 0.5f + atan2(v.z, fast_sqrt(v.x * v.x + v.y * v.y)) * INV_PI_F;
}

/* Spheres and tubes surround the unit cube; the others take a direction. */
MAYBE_INLINE void run_project(ShaderVm *vm, GLOBAL const ProjectOp *op)
{
    float3 v = stack_load3(vm, op->vector);
    float2 place = vec2(0, 0);
    if (op->projection == PROJECT_MIRROR_BALL) {
        v = normalize_or_zero(v);
        place = 0.5f + vec2(v.x, v.z) * safe_divide(0.25f, safe_sqrt(0.5f - 0.5f * v.y));
    } else {
        if (op->projection != PROJECT_EQUIRECTANGULAR) {
            v = v.yxz - 0.5f;
        }
        place = vec2(longitude_of(v.x, v.y),
                     op->projection == PROJECT_TUBE ? v.z + 0.5f : latitude_of(v));
    }
    stack_store(vm, op->out_u, place.x);
    stack_store(vm, op->out_v, place.y);
}

#endif
