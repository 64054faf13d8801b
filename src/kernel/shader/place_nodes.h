/* What changes across a surface. Each reads `at`, which a bump may have moved beside the point. */
#ifndef CLEAVE_KERNEL_SHADER_PLACE_NODES_H
#define CLEAVE_KERNEL_SHADER_PLACE_NODES_H

#include "kernel/geometry/attribute.h"
#include "kernel/geometry/differential.h"
#include "kernel/shader/spaces.h"

/* With SHIFT_UNDISPLACED, the position is where it was before displacement moved the vertices. */
INLINE ShadePoint point_beside(const Machine *m, GLOBAL const Shift *shift)
{
    ShadePoint at = m->point;
    if (!HAS(m->scene, FEATURE_DIFFERENTIALS) || !shift->flags) {
        return at;
    }
    at = point_shifted(m->scene, &at, shift->flags & SHIFT_Y ? 1 : 0, shift->distance);
    if (HAS_NODE(OP_UNDISPLACED_NORMAL) && (shift->flags & SHIFT_UNDISPLACED)) {
        const AttributeEntry entry = attribute_find(m->scene, &at, ATTR_UNDISPLACED_POSITION);
        if (entry.id != NONE) {
            at.position = affine_point(object_to_world(m->scene, at.object, at.time),
                                       attribute_read(m->scene, &at, entry).xyz);
        }
    }
    return at;
}

REPEATED void run_position(Machine *m, GLOBAL const PositionOp *op, const ShadePoint *at)
{
    put3(m, op->out_vector, at->position);
}

REPEATED void run_default_uv(Machine *m, GLOBAL const DefaultUvOp *op, const ShadePoint *at)
{
    const float2 uv = point_uv(m->scene, at);
    put3(m, op->out_vector, vec3(uv.x, uv.y, 0));
}

REPEATED void run_generated(Machine *m, GLOBAL const GeneratedOp *op, const ShadePoint *at)
{
    put3(m, op->out_vector, point_generated(m->scene, at));
}

REPEATED void run_parametric(Machine *m, GLOBAL const ParametricOp *op, const ShadePoint *at)
{
    put3(m, op->out_vector,
         at->object == NONE ? vec3(1, 0, 0) : vec3(1.0f - at->u - at->v, at->u, 0));
}

REPEATED void run_object_normal(Machine *m, GLOBAL const ObjectNormalOp *op, const ShadePoint *at)
{
    float3 normal = at->normal;
    if (HAS(m->scene, FEATURE_DIFFERENTIALS) && op->shift.flags && at->smooth &&
        at->kind == PRIMITIVE_TRIANGLE) {
        const float side = at->backfacing ? -1.0f : 1.0f;
        normal = triangle_smooth_normal(m->scene, at->object, at->primitive, at->u, at->v, at->time,
                                        normal * side) *
                 side;
    }
    put3(m, op->out_vector, normal_to_object(m->scene, at, normal));
}

REPEATED void run_lookup(Machine *m, GLOBAL const LookupOp *op, const ShadePoint *at)
{
    const AttributeEntry entry = attribute_find(m->scene, at, op->attribute);
    const float4 value = attribute_read(m->scene, at, entry);
    put3(m, op->out_vector, value.xyz);
    put(m, op->out_fac, entry.components > 2 ? average3(value.xyz) : value.x);
    put(m, op->out_alpha, entry.id == NONE ? op->absent_alpha : value.w);
}

INLINE bool near_line(float3 p, float3 from, float3 to, float distance)
{
    return length_squared(cross(to - from, p - from)) <
           length_squared(to - from) * square(distance);
}

/* The footprint's mean width as the viewer sees it. */
INLINE float seen_width(const ShadePoint *point)
{
    return 0.5f * (fast_sqrt(length_squared(cross(footprint_side(point, 0), point->view))) +
                   fast_sqrt(length_squared(cross(footprint_side(point, 1), point->view))));
}

REPEATED void run_wireframe(Machine *m, GLOBAL const WireframeOp *op, const ShadePoint *at)
{
    bool on_edge = false;
    if (at->kind == PRIMITIVE_TRIANGLE) {
        const Corners corners = triangle_corners(m->scene, at->object, at->primitive, at->time);
        const float reach = 0.5f * get(m, op->size) * (op->use_pixel_size ? seen_width(at) : 1.0f);
        on_edge = near_line(at->position, corners.a, corners.b, reach) ||
                  near_line(at->position, corners.b, corners.c, reach) ||
                  near_line(at->position, corners.c, corners.a, reach);
    }
    put(m, op->out_fac, (float)on_edge);
}

#endif
