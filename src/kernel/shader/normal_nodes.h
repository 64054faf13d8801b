/* Nodes that bend normals, find tangents and displace. */
#ifndef CLEAVE_KERNEL_SHADER_NORMAL_NODES_H
#define CLEAVE_KERNEL_SHADER_NORMAL_NODES_H

#include "kernel/geometry/attribute.h"
#include "kernel/geometry/curve.h"
#include "kernel/geometry/triangle.h"
#include "kernel/shader/spaces.h"

REPEATED void run_use_normal(Machine *m, GLOBAL const UseNormalOp *op)
{
    m->point.normal = unit_or(get3(m, op->normal), m->point.normal);
}

INLINE float viewer_side(const ShadePoint *point)
{
    return point->backfacing ? -1.0f : 1.0f;
}

REPEATED void run_undisplaced_normal(Machine *m, GLOBAL const UndisplacedNormalOp *op)
{
    const AttributeEntry entry = attribute_find(m->scene, &m->point, ATTR_UNDISPLACED_NORMAL);
    const float3 stored = attribute_read(m->scene, &m->point, entry).xyz;
    put3(m, op->out_vector,
         normal_from_object(m->scene, &m->point, stored) * viewer_side(&m->point));
}

/* Mikkelsen 2010, "Bump Mapping Unparametrized Surfaces on the GPU". */
REPEATED void run_bump(Machine *m, GLOBAL const BumpOp *op)
{
    const float3 center = get3(m, op->center);
    float3 step_x = get3(m, op->along_x) - center;
    float3 step_y = get3(m, op->along_y) - center;
    float3 normal = get_normal(m, op->normal);
    if (op->use_object_space) {
        const Affine to_object = space_map(m->scene, &m->point, SPACE_OBJECT, false);
        step_x = affine_direction(to_object, step_x);
        step_y = affine_direction(to_object, step_y);
        normal = normal_to_object(m->scene, &m->point, normal);
    }
    const float height = get(m, op->sample_center);
    const float3 across_x = cross(step_y, normal);
    const float3 rise = across_x * (get(m, op->sample_x) - height) +
                        cross(normal, step_x) * (get(m, op->sample_y) - height);
    const float scale = safe_divide(get(m, op->distance), dot(step_x, across_x));
    const float3 bent = unit_or(normal - rise * (op->invert ? -scale : scale), normal);
    normal = unit_or(mix(normal, bent, fmax(get(m, op->strength), 0.0f)), normal);
    if (op->use_object_space) {
        normal = normal_from_object(m->scene, &m->point, normal);
    }
    put3(m, op->out_normal, normal);
}

/* The front's normal in the object's space. MikkTSpace wants it blended but not normalised. */
INLINE float3 basis_normal(const KernelScene *scene, const ShadePoint *point)
{
    if (!point->smooth) {
        return normal_to_object(scene, point, point->true_normal) * viewer_side(point);
    }
    Corners normals = triangle_normals(scene, point->object, point->primitive, point->time);
    if (!object_is_instanced(scene, point->object)) {
        normals.a = normal_to_object(scene, point, normals.a);
        normals.b = normal_to_object(scene, point, normals.b);
        normals.c = normal_to_object(scene, point, normals.c);
    }
    return corners_blend(normals, point->u, point->v);
}

/* Moves `normal` into the object's space; zero if there are no tangents. The strength is applied
 * here, and set to 1, unless the basis is that of the surface before it was displaced. */
INLINE float3 from_tangent_space(const Machine *m, GLOBAL const NormalMapOp *op, float3 normal,
                                 float *strength)
{
    const AttributeEntry tangents = attribute_find(m->scene, &m->point, op->tangents);
    if (tangents.id == NONE || m->point.kind != PRIMITIVE_TRIANGLE) {
        return splat3(0);
    }
    const float4 tangent = attribute_read(m->scene, &m->point, tangents);
    const AttributeEntry original = attribute_find(m->scene, &m->point, op->base_normals);
    float3 up = attribute_read(m->scene, &m->point, original).xyz;
    if (original.id == NONE || !m->point.smooth) {
        up = basis_normal(m->scene, &m->point);
        normal = vec3(normal.x * *strength, normal.y * *strength,
                      mix(1.0f, normal.z, saturate(*strength)));
        *strength = 1;
    }
    return tangent.xyz * normal.x + cross(up, tangent.xyz) * (tangent.w * normal.y) + up * normal.z;
}

REPEATED void run_normal_map(Machine *m, GLOBAL const NormalMapOp *op)
{
    const bool directx = op->convention != 0;
    float3 normal = (get3(m, op->color) - 0.5f) * vec3(2, directx ? -2 : 2, 2);
    float strength = get(m, op->strength);
    if (op->space == BASIS_TANGENT) {
        normal = from_tangent_space(m, op, normal, &strength);
    } else if (op->space >= BASIS_BLENDER_OBJECT) {
        normal *= vec3(1, -1, -1);
    }
    if (op->space != BASIS_WORLD && op->space != BASIS_BLENDER_WORLD) {
        normal = normal_from_object(m->scene, &m->point, normal);
    }
    normal = unit_or(normal * viewer_side(&m->point), m->point.normal);
    put3(m, op->out_normal,
         unit_or(mix(m->point.normal, normal, fmax(strength, 0.0f)), m->point.normal));
}

/* An object's direction, turned into the surface's plane. */
INLINE float3 along_surface(const Machine *m, float3 direction)
{
    const float3 normal = m->point.normal;
    return cross(normal,
                 unit_or_zero(cross(normal_from_object(m->scene, &m->point, direction), normal)));
}

/* Round an axis through the middle of the generated coordinates. */
INLINE float3 round_axis(float3 generated, uint axis)
{
    const float3 p = generated - 0.5f;
    if (axis == 0) {
        return vec3(0, -p.z, p.y);
    }
    return vec3(axis == 1 ? -p.z : -p.y, axis == 1 ? 0.0f : p.x, axis == 1 ? p.x : 0.0f);
}

REPEATED void run_tangent(Machine *m, GLOBAL const TangentOp *op)
{
    float3 direction = get3(m, op->source);
    if (op->direction_type == TANGENT_RADIAL) {
        direction = round_axis(direction, op->axis);
    }
    put3(m, op->out_tangent, along_surface(m, direction));
}

REPEATED void run_default_tangent(Machine *m, GLOBAL const DefaultTangentOp *op)
{
    const ShadePoint *p = &m->point;
    float3 tangent = splat3(0);
    if (HAS(m->scene, FEATURE_CURVES) && p->kind == PRIMITIVE_CURVE) {
        tangent = curve_tangent(m->scene, p->object, p->primitive, p->u, p->time);
    } else if (p->kind != PRIMITIVE_NONE) {
        tangent = along_surface(m, round_axis(point_generated(m->scene, p), 2));
    }
    put3(m, op->out_vector, tangent);
}

REPEATED void run_displacement(Machine *m, GLOBAL const DisplacementOp *op)
{
    const bool in_object_space = op->space == 0;
    float3 direction = get_normal(m, op->normal);
    if (in_object_space) {
        direction = direction_from_object(m->scene, &m->point,
                                          normal_to_object(m->scene, &m->point, direction));
    }
    put3(m, op->out_displacement,
         direction * ((get(m, op->height) - get(m, op->midlevel)) * get(m, op->scale)));
}

/* In tangent space y is up. Without a UV map, the tangent is the triangle's first edge. */
REPEATED void run_vector_displacement(Machine *m, GLOBAL const VectorDisplacementOp *op)
{
    const ShadePoint *p = &m->point;
    float3 offset = (get3(m, op->vector) - get(m, op->midlevel)) * get(m, op->scale);
    if (op->space == BASIS_TANGENT) {
        const AttributeEntry entry = attribute_find(m->scene, p, op->tangents);
        float4 tangent = attribute_read(m->scene, p, entry);
        if (entry.id == NONE && p->kind == PRIMITIVE_TRIANGLE) {
            const Corners corners = triangle_corners(m->scene, p->object, p->primitive, p->time);
            const float3 edge = unit_or_zero(corners.b - corners.a);
            tangent = vec4(edge.x, edge.y, edge.z, 1);
        }
        const float3 up = normal_to_object(m->scene, p, p->normal);
        offset = tangent.xyz * offset.x + up * offset.y +
                 unit_or_zero(cross(up, tangent.xyz)) * (tangent.w * offset.z);
    }
    if (op->space != BASIS_WORLD) {
        offset = direction_from_object(m->scene, p, offset);
    }
    put3(m, op->out_displacement, offset);
}

#endif
