/* Transforms between world, object and camera space, and the Vector Transform node. Where there is
 * no object, object space is world space. */
#ifndef CLEAVE_KERNEL_SHADER_SPACES_H
#define CLEAVE_KERNEL_SHADER_SPACES_H

#include "kernel/geometry/object.h"
#include "kernel/shader/bump_samples.h"

/* From `space` to the world, or back. */
MAYBE_INLINE Affine space_transform(const KernelScene *scene, const ShadePoint *point, uint space,
                                    bool to_world)
{
    if (space == SPACE_CAMERA) {
        CONSTANT const CameraParams *camera = &scene->params->camera;
        return to_world ? LOAD_AFFINE(camera->to_world) : LOAD_AFFINE(camera->to_camera);
    }
    if (space == SPACE_WORLD || point->object == NONE) {
        return affine_from_rows(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0));
    }
    return to_world ? object_to_world(scene, point->object, point->time)
                    : object_to_local(scene, point->object, point->time);
}

/* Of unit length, or zero. */
MAYBE_INLINE float3 normal_to_object(const KernelScene *scene, const ShadePoint *point,
                                     float3 normal)
{
    return normalize_or_zero(
        affine_normal(space_transform(scene, point, SPACE_OBJECT, true), normal));
}

INLINE float3 normal_from_object(const KernelScene *scene, const ShadePoint *point, float3 normal)
{
    return normalize_or_zero(
        affine_normal(space_transform(scene, point, SPACE_OBJECT, false), normal));
}

INLINE float3 direction_from_object(const KernelScene *scene, const ShadePoint *point, float3 v)
{
    return affine_direction(space_transform(scene, point, SPACE_OBJECT, true), v);
}

MAYBE_INLINE void run_vector_transform(ShaderVm *vm, GLOBAL const VectorTransformOp *op)
{
    float3 v = stack_load3(vm, op->vector);
    if (op->convert_from == SPACE_WORLD && op->convert_to == SPACE_OBJECT &&
        op->transform_type == CONVERT_POINT) { /* Object coordinates. */
        stack_store3(vm, op->out_vector,
                     affine_point(space_transform(vm->scene, &vm->point, SPACE_OBJECT, false), v));
        return;
    }
#pragma nounroll
    for (int leg = 0; leg < 2 && op->convert_from != op->convert_to; leg++) {
        const uint space = leg ? op->convert_to : op->convert_from;
        const bool normal = op->transform_type == CONVERT_NORMAL;
        if (space == SPACE_WORLD) {
            continue;
        }
        const Affine map = space_transform(vm->scene, &vm->point, space, normal == (leg == 1));
        if (normal) {
            v = normalize_or_zero(affine_normal(map, v));
        } else {
            v = affine_direction(map, v) +
                affine_translation(map) * (float)(op->transform_type == CONVERT_POINT);
        }
    }
    stack_store3(vm, op->out_vector, v);
}

/* Object coordinates at all three samples of a bump. */
MAYBE_INLINE void run_bump_to_object(ShaderVm *vm, GLOBAL const BumpToObjectOp *op)
{
    const Affine map = space_transform(vm->scene, &vm->point, SPACE_OBJECT, false);
    stack_store_samples(vm, &op->out_vector, &op->out_vector_x, &op->out_vector_y,
                        samples_mapped(map, stack_load_samples(vm, op)));
}

#endif
