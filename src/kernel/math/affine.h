/* Affine transforms of points, directions and normals, and their inverses. */
#ifndef CLEAVE_KERNEL_MATH_AFFINE_H
#define CLEAVE_KERNEL_MATH_AFFINE_H

#include "kernel/math/vector.h"

/* Three rows; w is the translation. */
typedef struct Affine {
    float4 x, y, z;
} Affine;

INLINE Affine affine_from_rows(float4 x, float4 y, float4 z)
{
    const Affine affine = {x, y, z};
    return affine;
}

INLINE Affine affine_from_columns(float3 x, float3 y, float3 z, float3 w)
{
    return affine_from_rows(vec4(x.x, y.x, z.x, w.x), vec4(x.y, y.y, z.y, w.y),
                            vec4(x.z, y.z, z.z, w.z));
}

/* Reads a StoredTransform in any address space. */
#define LOAD_ROW(row) vec4((row)[0], (row)[1], (row)[2], (row)[3])
#define LOAD_AFFINE(stored) \
    affine_from_rows(LOAD_ROW((stored).m[0]), LOAD_ROW((stored).m[1]), LOAD_ROW((stored).m[2]))

INLINE float3 affine_translation(Affine map)
{
    return vec3(map.x.w, map.y.w, map.z.w);
}

INLINE float3 affine_direction(Affine map, float3 v)
{
    return vec3(dot(map.x.xyz, v), dot(map.y.xyz, v), dot(map.z.xyz, v));
}

INLINE float3 affine_point(Affine map, float3 p)
{
    return affine_direction(map, p) + affine_translation(map);
}

/* Normals move by the transpose of the inverse map. The result is not normalised. */
INLINE float3 affine_normal(Affine inverse, float3 n)
{
    return inverse.x.xyz * n.x + inverse.y.xyz * n.y + inverse.z.xyz * n.z;
}

/* A flat map gives zeros. */
INLINE Affine affine_inverse(Affine map)
{
    const float3 across = cross(map.y.xyz, map.z.xyz);
    const float scale = safe_divide(1.0f, dot(map.x.xyz, across));
    const float3 x = across * scale;
    const float3 y = cross(map.z.xyz, map.x.xyz) * scale;
    const float3 z = cross(map.x.xyz, map.y.xyz) * scale;
    return affine_from_columns(x, y, z, -(x * map.x.w + y * map.y.w + z * map.z.w));
}

#endif
