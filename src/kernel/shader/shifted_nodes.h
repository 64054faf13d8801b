/* Instructions whose values change across a surface: position, UV, attributes and the wireframe.
 * Each reads `at`, which a bump may have shifted to one side of the point. */
#ifndef CLEAVE_KERNEL_SHADER_SHIFTED_NODES_H
#define CLEAVE_KERNEL_SHADER_SHIFTED_NODES_H

#include "kernel/geometry/attribute.h"
#include "kernel/geometry/differential.h"
#include "kernel/shader/spaces.h"

/* With SHIFT_UNDISPLACED, the position is where it was before displacement moved the vertices. */
INLINE ShadePoint shifted_shade_point(const ShaderVm *vm, uint opcode, GLOBAL const Shift *shift)
{
    ShadePoint at = vm->point;
    if (!HAS(vm->scene, FEATURE_DIFFERENTIALS) || !shift->flags) {
        return at;
    }
    const float3 step = footprint_side(&at, shift->flags & SHIFT_Y ? 1 : 0) * shift->distance;
    at.position += step;
    if (opcode != OP_POSITION || (shift->flags & SHIFT_UNDISPLACED)) {
        shift_barycentrics(vm->scene, &at, step);
    }
    if (HAS_OP(SURFACE_OPS, OP_UNDISPLACED_NORMAL) && (shift->flags & SHIFT_UNDISPLACED)) {
        const AttributeEntry entry = attribute_find(vm->scene, &at, ATTR_UNDISPLACED_POSITION);
        if (entry.id != NONE) {
            at.position = affine_point(object_to_world(vm->scene, at.object, at.time),
                                       attribute_read(vm->scene, &at, entry).xyz);
        }
    }
    return at;
}

MAYBE_INLINE void run_position(ShaderVm *vm, GLOBAL const PositionOp *op, const ShadePoint *at)
{
    stack_store3(vm, op->out_vector, at->position);
}

MAYBE_INLINE void run_default_uv(ShaderVm *vm, GLOBAL const DefaultUvOp *op, const ShadePoint *at)
{
    const float2 uv = point_uv(vm->scene, at);
    stack_store3(vm, op->out_vector, vec3(uv.x, uv.y, 0));
}

MAYBE_INLINE void run_generated(ShaderVm *vm, GLOBAL const GeneratedOp *op, const ShadePoint *at)
{
    stack_store3(vm, op->out_vector, point_generated(vm->scene, at));
}

MAYBE_INLINE void run_parametric(ShaderVm *vm, GLOBAL const ParametricOp *op, const ShadePoint *at)
{
    stack_store3(vm, op->out_vector,
                 at->object == NONE ? vec3(1, 0, 0) : vec3(1.0f - at->u - at->v, at->u, 0));
}

MAYBE_INLINE void run_object_normal(ShaderVm *vm, GLOBAL const ObjectNormalOp *op,
                                    const ShadePoint *at)
{
    float3 normal = at->normal;
    if (HAS(vm->scene, FEATURE_DIFFERENTIALS) && op->shift.flags && at->smooth &&
        at->kind == PRIMITIVE_TRIANGLE) {
        const float side = at->backfacing ? -1.0f : 1.0f;
        normal = triangle_smooth_normal(vm->scene, at->object, at->primitive, at->u, at->v,
                                        at->time, normal * side) *
                 side;
    }
    stack_store3(vm, op->out_vector, normal_to_object(vm->scene, at, normal));
}

MAYBE_INLINE void run_lookup(ShaderVm *vm, GLOBAL const LookupOp *op, const ShadePoint *at)
{
    const AttributeEntry entry = attribute_find(vm->scene, at, op->attribute);
    const float4 value = attribute_read(vm->scene, at, entry);
    stack_store3(vm, op->out_vector, value.xyz);
    stack_store(vm, op->out_fac, entry.components > 2 ? average3(value.xyz) : value.x);
    stack_store(vm, op->out_alpha, entry.id == NONE ? op->absent_alpha : value.w);
}

INLINE bool near_line(float3 p, float3 from, float3 to, float distance)
{
    return length_squared(cross(to - from, p - from)) <
           length_squared(to - from) * square(distance);
}

/* As in Cycles, a ray spreads by the alpha of the lobe that it left, times Filter Glossy up to one.
 * Paths do not keep that, so it is told from their pdf, and a light sample counts as diffuse. */
INLINE float scattered_footprint(const KernelScene *scene, const ShadePoint *point)
{
    const float sharpness = scene->params->integrator.filter_glossy;
    const bool is_diffuse =
        point->bounces.diffuse || (point->ray_flags & (RAY_EMISSION | RAY_SHADOW));
    const float alpha =
        is_diffuse ? 1.0f : fmin(fast_rsqrt(point->min_pdf) * fast_rsqrt(4.0f * PI_F), 1.0f);
    return sharpness > 0.0f ? fast_divide(alpha * point->ray_length, fmax(sharpness, 1.0f)) : 0.0f;
}

/* The footprint's mean width as the viewer sees it. */
INLINE float projected_footprint(const KernelScene *scene, ShadePoint point)
{
    point.footprint = fmax(point.footprint, scattered_footprint(scene, &point));
    return 0.5f * (fast_sqrt(length_squared(cross(footprint_side(&point, 0), point.wo))) +
                   fast_sqrt(length_squared(cross(footprint_side(&point, 1), point.wo))));
}

MAYBE_INLINE void run_wireframe(ShaderVm *vm, GLOBAL const WireframeOp *op, const ShadePoint *at)
{
    bool on_edge = false;
    if (at->kind == PRIMITIVE_TRIANGLE) {
        const Corners corners = triangle_corners(vm->scene, at->object, at->primitive, at->time);
        const float reach = 0.5f * stack_load(vm, op->size) *
                            (op->use_pixel_size ? projected_footprint(vm->scene, *at) : 1.0f);
        on_edge = near_line(at->position, corners.a, corners.b, reach) ||
                  near_line(at->position, corners.b, corners.c, reach) ||
                  near_line(at->position, corners.c, corners.a, reach);
    }
    stack_store(vm, op->out_fac, (float)on_edge);
}

#endif
