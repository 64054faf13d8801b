/* A triangle's corners and normals, in world space. */
#ifndef CLEAVE_KERNEL_GEOMETRY_TRIANGLE_H
#define CLEAVE_KERNEL_GEOMETRY_TRIANGLE_H

#include "kernel/data/packing.h"
#include "kernel/geometry/object.h"

/* A vector at each corner. */
typedef struct Corners {
    float3 a, b, c;
} Corners;

INLINE float3 corners_interpolate(Corners corners, float u, float v)
{
    return corners.a + (corners.b - corners.a) * u + (corners.c - corners.a) * v;
}

/* Twice the area, along the normal. */
INLINE float3 corners_cross(Corners corners)
{
    return cross(corners.b - corners.a, corners.c - corners.a);
}

INLINE float3 unpack_normal(uint packed)
{
    const float u = (float)(packed & 0xffffU) - NORMAL_STEPS;
    const float v = (float)(packed >> 16) - NORMAL_STEPS;
    const float z = NORMAL_STEPS - fabs(u) - fabs(v);
    const float fold = fmax(-z, 0.0f);
    return normalize3(vec3(u - copysign(fold, u), v - copysign(fold, v), z));
}

/* As stored: see vertex_at. */
MAYBE_INLINE Corners triangle_stored(const KernelScene *scene, uint object, uint primitive,
                                     float time)
{
    const Primitive triangle = FETCH(scene, primitives, primitive);
    const Corners corners = {vertex_at(scene, object, triangle.vertex[0], time).xyz,
                             vertex_at(scene, object, triangle.vertex[1], time).xyz,
                             vertex_at(scene, object, triangle.vertex[2], time).xyz};
    return corners;
}

MAYBE_INLINE Corners triangle_corners(const KernelScene *scene, uint object, uint primitive,
                                      float time)
{
    Corners corners = triangle_stored(scene, object, primitive, time);
    if (object_is_instanced(scene, object)) {
        const Affine to_world = object_to_world(scene, object, time);
        corners.a = affine_point(to_world, corners.a);
        corners.b = affine_point(to_world, corners.b);
        corners.c = affine_point(to_world, corners.c);
    }
    return corners;
}

typedef struct CornerUvs {
    float2 a, b, c;
} CornerUvs;

/* Zeros without a UV map. */
INLINE CornerUvs triangle_uvs(const KernelScene *scene, uint object, uint primitive)
{
    GLOBAL const ObjectData *data = &FETCH(scene, objects, object);
    CornerUvs uvs = {vec2(0, 0), vec2(0, 0), vec2(0, 0)};
    if (data->uv != NONE) {
        /* The offset is even, so each pair is aligned and lies within one page. */
        const uint first = data->uv + 6 * (primitive - data->first_primitive);
        uvs.a = *(GLOBAL const float2 *)&FETCH(scene, attribute_values, first);
        uvs.b = *(GLOBAL const float2 *)&FETCH(scene, attribute_values, first + 2);
        uvs.c = *(GLOBAL const float2 *)&FETCH(scene, attribute_values, first + 4);
    }
    return uvs;
}

INLINE float2 triangle_uv(const KernelScene *scene, uint object, uint primitive, float u, float v)
{
    const CornerUvs uvs = triangle_uvs(scene, object, primitive);
    return uvs.a + (uvs.b - uvs.a) * u + (uvs.c - uvs.a) * v;
}

/* The unit normal of the front. Scaled first, as a small triangle's cross product underflows. */
INLINE float3 triangle_geometric_normal(const KernelScene *scene, uint object, Corners corners)
{
    const float3 across = corners_cross(corners);
    const float side = FETCH(scene, objects, object).flags & OBJECT_MIRRORED ? -1.0f : 1.0f;
    return normalize_or(across * fast_divide(side, fmax(max3(fabs(across)), 1e-36f)),
                        vec3(0, 0, 1));
}

INLINE float3 vertex_normal(const KernelScene *scene, uint object, uint index, float time)
{
    GLOBAL const ObjectData *data = &FETCH(scene, objects, object);
    if (HAS(scene, FEATURE_VERTEX_MOTION) && data->vertex_steps) {
        float t = 0;
        const uint first =
            index + data->vertex_count * motion_interval(data->vertex_steps, time, &t);
        return mix(unpack_normal(FETCH(scene, vertices, first).extra),
                   unpack_normal(FETCH(scene, vertices, first + data->vertex_count).extra), t);
    }
    return unpack_normal(FETCH(scene, vertices, index).extra);
}

/* The smooth normals at the corners, in the space that the vertices are stored in. */
MAYBE_INLINE Corners triangle_normals(const KernelScene *scene, uint object, uint primitive,
                                      float time)
{
    GLOBAL const ObjectData *data = &FETCH(scene, objects, object);
    if (HAS(scene, FEATURE_CORNER_NORMALS) && data->corner_normals != NONE) {
        const uint first = data->corner_normals + 3 * (primitive - data->first_primitive);
        const Corners normals = {unpack_normal(as_uint(FETCH(scene, attribute_values, first))),
                                 unpack_normal(as_uint(FETCH(scene, attribute_values, first + 1))),
                                 unpack_normal(as_uint(FETCH(scene, attribute_values, first + 2)))};
        return normals;
    }
    const Primitive triangle = FETCH(scene, primitives, primitive);
    const Corners normals = {vertex_normal(scene, object, triangle.vertex[0], time),
                             vertex_normal(scene, object, triangle.vertex[1], time),
                             vertex_normal(scene, object, triangle.vertex[2], time)};
    return normals;
}

/* The smooth normal of the front at (u, v); `fallback` where the corners' normals cancel. */
INLINE float3 triangle_smooth_normal(const KernelScene *scene, uint object, uint primitive, float u,
                                     float v, float time, float3 fallback)
{
    float3 normal = corners_interpolate(triangle_normals(scene, object, primitive, time), u, v);
    if (object_is_instanced(scene, object)) {
        normal = affine_normal(object_to_local(scene, object, time), normal);
    }
    return normalize_or(normal, fallback);
}

#endif
