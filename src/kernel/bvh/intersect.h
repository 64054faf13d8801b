/* A ray against a triangle or a sphere. Directions need not have unit length: in an instance they
 * do not. Each test gives (t, u, v), with a negative t for a miss; the caller checks the range. */
#ifndef CLEAVE_KERNEL_BVH_INTERSECT_H
#define CLEAVE_KERNEL_BVH_INTERSECT_H

#include "kernel/data/bvh.h"
#include "kernel/geometry/triangle.h"

#define NO_INTERSECTION vec3(-1, 0, 0)

/* Pluecker's edge tests about the ray's origin. An edge gives exactly opposite values in the two
 * triangles that share it, so no ray slips between them. */
INLINE float3 intersect_triangle(float3 origin, float3 direction, Corners corners)
{
    const float3 a = corners.a - origin;
    const float3 b = corners.b - origin;
    const float3 c = corners.c - origin;
    const float3 weights =
        vec3(dot(cross(b - c, b + c), direction), dot(cross(c - a, c + a), direction),
             dot(cross(a - b, a + b), direction));
    const float sum = sum3(weights);
    const float slack = FLT_EPSILON * fabs(sum);
    if (sum == 0.0f || (min3(weights) < -slack && max3(weights) > slack)) {
        return NO_INTERSECTION;
    }
    const float3 normal = corners_cross(corners);
    return vec3(fast_divide(dot(a, normal), dot(direction, normal)), fast_divide(weights.y, sum),
                fast_divide(weights.z, sum));
}

/* Where a ray from the origin enters a sphere, or negative. Measured from its nearest approach,
 * which stays precise for a small sphere far away (Haines et al. 2019). */
INLINE float intersect_sphere(float3 direction, float3 center, float radius)
{
    const float inverse = 1.0f / dot(direction, direction);
    const float nearest = dot(center, direction) * inverse;
    const float depth = square(radius) - length_squared(center - direction * nearest);
    return depth < 0.0f ? -1.0f : nearest - sqrt(depth * inverse);
}

#endif
