/* The instruction that reads a voxel grid inside a volume. */
#ifndef CLEAVE_KERNEL_SHADER_VOXEL_NODES_H
#define CLEAVE_KERNEL_SHADER_VOXEL_NODES_H

#include "kernel/geometry/voxels.h"
#include "kernel/shader/vm.h"

INLINE float4 read_grid(const ShaderVm *vm, uint grid, GLOBAL const VoxelLookupOp *op)
{
    const ShadePoint *point = &vm->point;
    const float3 own =
        affine_point(object_to_local(vm->scene, point->object, point->time), point->position);
    return op->is_random ? choose_voxel(vm->scene, grid, own, op->is_cubic, op->attribute)
                         : sample_voxels(vm->scene, grid, own, op->is_cubic);
}

/* A shadow ray takes no emission, so it can do without a grid that gives nothing else. A probe
 * poses as several kinds of ray at once, and is no shadow ray. */
INLINE bool lookup_matters(GLOBAL const VoxelLookupOp *op, uint ray_flags)
{
    return !(op->only_glows && (ray_flags & RAY_VISIBILITY) == RAY_SHADOW);
}

/* An object without the grid may have a constant of that name. */
MAYBE_INLINE void run_voxel_lookup(ShaderVm *vm, GLOBAL const VoxelLookupOp *op)
{
    const KernelScene *scene = vm->scene;
    float4 value = vec4(op->absent, op->absent, op->absent, 1);
    if (HAS(scene, FEATURE_VOXELS) && vm->point.object != NONE &&
        lookup_matters(op, vm->point.ray_flags)) {
        GLOBAL const ObjectData *object = &FETCH(scene, objects, vm->point.object);
        AttributeEntry entry = attribute_search(scene, object->grids, op->attribute);
        if (entry.id != NONE && entry.domain == GRID_OF_VOXELS) {
            value = read_grid(vm, entry.offset, op);
        } else {
            const uint element = entry.id != NONE ? (uint)vm->point.u : 0;
            if (entry.id == NONE) {
                entry = attribute_search(scene, object->own_attributes, op->attribute);
            }
            value = entry.id != NONE ? attribute_element(scene, entry, element) : value;
        }
    }
    stack_store3(vm, op->out_vector, value.xyz);
    stack_store(vm, op->out_fac,
                value.x == value.y && value.x == value.z ? value.x : average3(value.xyz));
    stack_store(vm, op->out_alpha, value.w);
}

#endif
