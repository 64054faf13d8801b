/* Nodes that bend normals, find tangents and displace. */
#ifndef CLEAVE_KERNEL_SHADER_NORMAL_NODES_H
#define CLEAVE_KERNEL_SHADER_NORMAL_NODES_H

#include "kernel/geometry/attribute.h"
#include "kernel/geometry/curve.h"
#include "kernel/geometry/triangle.h"
#include "kernel/shader/spaces.h"

MAYBE_INLINE void run_use_normal(ShaderVm *vm, GLOBAL const UseNormalOp *op)
{
    vm->point.normal = normalize_or(stack_load3(vm, op->normal), vm->point.normal);
}

INLINE float facing_sign(const ShadePoint *point)
{
    return point->backfacing ? -1.0f : 1.0f;
}

MAYBE_INLINE void run_undisplaced_normal(ShaderVm *vm, GLOBAL const UndisplacedNormalOp *op)
{
    const AttributeEntry entry = attribute_find(vm->scene, &vm->point, ATTR_UNDISPLACED_NORMAL);
    const float3 stored = attribute_read(vm->scene, &vm->point, entry).xyz;
    stack_store3(vm, op->out_vector,
                 normal_from_object(vm->scene, &vm->point, stored) * facing_sign(&vm->point));
}

/* Mikkelsen 2010, "Bump Mapping Unparametrized Surfaces on the GPU". */
MAYBE_INLINE void run_bump(ShaderVm *vm, GLOBAL const BumpOp *op)
{
    const float3 center = stack_load3(vm, op->center);
    float3 step_x = stack_load3(vm, op->along_x) - center;
    float3 step_y = stack_load3(vm, op->along_y) - center;
    float3 normal = stack_load_normal(vm, op->normal);
    if (op->use_object_space) {
        const Affine to_object = space_transform(vm->scene, &vm->point, SPACE_OBJECT, false);
        step_x = affine_direction(to_object, step_x);
        step_y = affine_direction(to_object, step_y);
        normal = normal_to_object(vm->scene, &vm->point, normal);
    }
    const float height = stack_load(vm, op->sample_center);
    const float3 across_x = cross(step_y, normal);
    const float3 rise = across_x * (stack_load(vm, op->sample_x) - height) +
                        cross(normal, step_x) * (stack_load(vm, op->sample_y) - height);
    const float scale = safe_divide(stack_load(vm, op->distance), dot(step_x, across_x));
    const float3 bent = normalize_or(normal - rise * (op->invert ? -scale : scale), normal);
    normal = normalize_or(mix(normal, bent, fmax(stack_load(vm, op->strength), 0.0f)), normal);
    if (op->use_object_space) {
        normal = normal_from_object(vm->scene, &vm->point, normal);
    }
    stack_store3(vm, op->out_normal, normal);
}

/* The front's normal in the object's space. MikkTSpace wants it blended but not normalised. */
INLINE float3 basis_normal(const KernelScene *scene, const ShadePoint *point)
{
    if (!point->smooth) {
        return normal_to_object(scene, point, point->geometric_normal) * facing_sign(point);
    }
    Corners normals = triangle_normals(scene, point->object, point->primitive, point->time);
    if (!object_is_instanced(scene, point->object)) {
        normals.a = normal_to_object(scene, point, normals.a);
        normals.b = normal_to_object(scene, point, normals.b);
        normals.c = normal_to_object(scene, point, normals.c);
    }
    return corners_interpolate(normals, point->u, point->v);
}

/* Moves `normal` into the object's space; zero if there are no tangents. The strength is applied
 * here, and set to 1, unless the basis is that of the surface before it was displaced. */
INLINE float3 from_tangent_space(const ShaderVm *vm, GLOBAL const NormalMapOp *op, float3 normal,
                                 float *strength)
{
    const AttributeEntry tangents = attribute_find(vm->scene, &vm->point, op->tangents);
    if (tangents.id == NONE || vm->point.kind != PRIMITIVE_TRIANGLE) {
        return splat3(0);
    }
    const float4 tangent = attribute_read(vm->scene, &vm->point, tangents);
    const AttributeEntry original = attribute_find(vm->scene, &vm->point, op->base_normals);
    float3 up = attribute_read(vm->scene, &vm->point, original).xyz;
    if (original.id == NONE || !vm->point.smooth) {
        up = basis_normal(vm->scene, &vm->point);
        normal = vec3(normal.x * *strength, normal.y * *strength,
                      mix(1.0f, normal.z, saturate(*strength)));
        *strength = 1;
    }
    return tangent.xyz * normal.x + cross(up, tangent.xyz) * (tangent.w * normal.y) + up * normal.z;
}

MAYBE_INLINE void run_normal_map(ShaderVm *vm, GLOBAL const NormalMapOp *op)
{
    const bool directx = op->convention != 0;
    float3 normal = (stack_load3(vm, op->color) - 0.5f) * vec3(2, directx ? -2 : 2, 2);
    float strength = stack_load(vm, op->strength);
    if (op->space == BASIS_TANGENT) {
        normal = from_tangent_space(vm, op, normal, &strength);
    } else if (op->space >= BASIS_BLENDER_OBJECT) {
        normal *= vec3(1, -1, -1);
    }
    if (op->space != BASIS_WORLD && op->space != BASIS_BLENDER_WORLD) {
        normal = normal_from_object(vm->scene, &vm->point, normal);
    }
    normal = normalize_or(normal * facing_sign(&vm->point), vm->point.normal);
    stack_store3(
        vm, op->out_normal,
        normalize_or(mix(vm->point.normal, normal, fmax(strength, 0.0f)), vm->point.normal));
}

/* An object's direction, turned into the surface's plane. */
INLINE float3 along_surface(const ShaderVm *vm, float3 direction)
{
    const float3 normal = vm->point.normal;
    return cross(normal, normalize_or_zero(
                             cross(normal_from_object(vm->scene, &vm->point, direction), normal)));
}

/* Round an axis through the middle of the generated coordinates. */
INLINE float3 radial_tangent(float3 generated, uint axis)
{
    const float3 p = generated - 0.5f;
    if (axis == 0) {
        return vec3(0, -p.z, p.y);
    }
    return vec3(axis == 1 ? -p.z : -p.y, axis == 1 ? 0.0f : p.x, axis == 1 ? p.x : 0.0f);
}

MAYBE_INLINE void run_tangent(ShaderVm *vm, GLOBAL const TangentOp *op)
{
    float3 direction = stack_load3(vm, op->source);
    if (op->direction_type == TANGENT_RADIAL) {
        direction = radial_tangent(direction, op->axis);
    }
    stack_store3(vm, op->out_tangent, along_surface(vm, direction));
}

MAYBE_INLINE void run_default_tangent(ShaderVm *vm, GLOBAL const DefaultTangentOp *op)
{
    const ShadePoint *p = &vm->point;
    float3 tangent = splat3(0);
    if (HAS(vm->scene, FEATURE_CURVES) && p->kind == PRIMITIVE_CURVE) {
        tangent = curve_tangent(vm->scene, p->object, p->primitive, p->u, p->time);
    } else if (p->kind != PRIMITIVE_NONE) {
        tangent = along_surface(vm, radial_tangent(point_generated(vm->scene, p), 2));
    }
    stack_store3(vm, op->out_vector, tangent);
}

MAYBE_INLINE void run_displacement(ShaderVm *vm, GLOBAL const DisplacementOp *op)
{
    const bool in_object_space = op->space == 0;
    float3 direction = stack_load_normal(vm, op->normal);
    if (in_object_space) {
        direction = direction_from_object(vm->scene, &vm->point,
                                          normal_to_object(vm->scene, &vm->point, direction));
    }
    stack_store3(vm, op->out_displacement,
                 direction * ((stack_load(vm, op->height) - stack_load(vm, op->midlevel)) *
                              stack_load(vm, op->scale)));
}

/* In tangent space y is up. Without a UV map, the tangent is the triangle's first edge. */
MAYBE_INLINE void run_vector_displacement(ShaderVm *vm, GLOBAL const VectorDisplacementOp *op)
{
    const ShadePoint *p = &vm->point;
    float3 offset =
        (stack_load3(vm, op->vector) - stack_load(vm, op->midlevel)) * stack_load(vm, op->scale);
    if (op->space == BASIS_TANGENT) {
        const AttributeEntry entry = attribute_find(vm->scene, p, op->tangents);
        float4 tangent = attribute_read(vm->scene, p, entry);
        if (entry.id == NONE && p->kind == PRIMITIVE_TRIANGLE) {
            const Corners corners = triangle_corners(vm->scene, p->object, p->primitive, p->time);
            const float3 edge = normalize_or_zero(corners.b - corners.a);
            tangent = vec4(edge.x, edge.y, edge.z, 1);
        }
        const float3 up = normal_to_object(vm->scene, p, p->normal);
        offset = tangent.xyz * offset.x + up * offset.y +
                 normalize_or_zero(cross(up, tangent.xyz)) * (tangent.w * offset.z);
    }
    if (op->space != BASIS_WORLD) {
        offset = direction_from_object(vm->scene, p, offset);
    }
    stack_store3(vm, op->out_displacement, offset);
}

#endif
