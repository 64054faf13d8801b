/* Values that are stored on geometry and interpolated at a point. */
#ifndef CLEAVE_KERNEL_GEOMETRY_ATTRIBUTE_H
#define CLEAVE_KERNEL_GEOMETRY_ATTRIBUTE_H

#include "kernel/geometry/shade_point.h"
#include "kernel/geometry/triangle.h"

INLINE AttributeEntry attribute_search(const KernelScene *scene, uint list, uint id)
{
    AttributeEntry entry = FETCH(scene, attributes, list);
    while (entry.id != id && entry.id != NONE) {
        list++;
        entry = FETCH(scene, attributes, list);
    }
    return entry;
}

/* The geometry's attribute, else the object's. The entry's id is NONE when there is neither. */
MAYBE_INLINE AttributeEntry attribute_find(const KernelScene *scene, const ShadePoint *point,
                                           uint id)
{
    AttributeEntry entry = {NONE, PER_OBJECT, 0, 0};
    if (point->object != NONE && point->primitive != NONE) {
        entry = attribute_search(scene, FETCH(scene, objects, point->object).attributes, id);
    }
    if (point->object != NONE && entry.id == NONE) {
        entry = attribute_search(scene, FETCH(scene, objects, point->object).own_attributes, id);
    }
    return entry;
}

/* One number is repeated in x, y and z. Otherwise a missing z is 0; a missing w is always 1. */
INLINE float4 attribute_element(const KernelScene *scene, AttributeEntry entry, uint element)
{
    const uint first = entry.offset + element * entry.components;
    const float x = FETCH(scene, attribute_values, first);
    if (entry.components == 1) {
        return vec4(x, x, x, 1);
    }
    return vec4(x, FETCH(scene, attribute_values, first + 1),
                entry.components > 2 ? FETCH(scene, attribute_values, first + 2) : 0.0f,
                entry.components > 3 ? FETCH(scene, attribute_values, first + 3) : 1.0f);
}

/* The element that one of a primitive's three corners reads. A curve segment has two. */
INLINE uint attribute_index(const KernelScene *scene, const ShadePoint *point, uint domain,
                            uint corner)
{
    if (domain == PER_OBJECT) {
        return 0;
    }
    GLOBAL const ObjectData *object = &FETCH(scene, objects, point->object);
    GLOBAL const Primitive *primitive = &FETCH(scene, primitives, point->primitive);
    if (domain == PER_VERTEX) {
        const uint along = point->kind == PRIMITIVE_CURVE && corner == 1 ? 1 : 0;
        return primitive->vertex[point->kind == PRIMITIVE_TRIANGLE ? corner : 0] + along -
               object->first_vertex;
    }
    if (domain == PER_CURVE) {
        return primitive->vertex[2];
    }
    const uint own = point->primitive - object->first_primitive;
    return domain == PER_CORNER ? 3 * own + corner : own;
}

/* Zeros for an attribute that was not found. */
MAYBE_INLINE float4 attribute_read(const KernelScene *scene, const ShadePoint *point,
                                   AttributeEntry entry)
{
    if (entry.id == NONE) {
        return vec4(0, 0, 0, 0);
    }
    const float4 a =
        attribute_element(scene, entry, attribute_index(scene, point, entry.domain, 0));
    if (entry.domain != PER_VERTEX && entry.domain != PER_CORNER) {
        return a;
    }
    const float4 b =
        attribute_element(scene, entry, attribute_index(scene, point, entry.domain, 1));
    const float4 c =
        attribute_element(scene, entry, attribute_index(scene, point, entry.domain, 2));
    return a + (b - a) * point->u + (c - a) * point->v;
}

/* The default UV map, or zeros. A shader that calls this lists ATTR_UV in its summary. */
MAYBE_INLINE float2 point_uv(const KernelScene *scene, const ShadePoint *point)
{
    if (point->kind != PRIMITIVE_TRIANGLE) {
        if (HAS(scene, FEATURE_CURVES | FEATURE_POINTS) && point->kind != PRIMITIVE_NONE) {
            return attribute_read(scene, point, attribute_find(scene, point, ATTR_UV)).xy;
        }
        const bool on_lamp =
            point->object != NONE && (FETCH(scene, objects, point->object).flags & OBJECT_LAMP);
        return on_lamp ? vec2(1.0f - point->u - point->v, point->u) : vec2(0, 0);
    }
    return triangle_uv(scene, point->object, point->primitive, point->u, point->v);
}

/* Generated coordinates: the attribute, else the position in the object's space. In the world
 * they are the direction. A shader that calls this lists ATTR_GENERATED in its summary. */
INLINE float3 point_generated(const KernelScene *scene, const ShadePoint *point)
{
    if (point->object == NONE) {
        return point->position;
    }
    const AttributeEntry entry = attribute_find(scene, point, ATTR_GENERATED);
    if (entry.id != NONE) {
        return attribute_read(scene, point, entry).xyz;
    }
    return affine_point(object_to_local(scene, point->object, point->time), point->position);
}

#endif
