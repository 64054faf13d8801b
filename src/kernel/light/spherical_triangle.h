/* Sampling a triangle by solid angle: Arvo 1995, "Stratified Sampling of Spherical Triangles", in
 * the form of Peters 2021, "BRDF Importance Sampling for Polygonal Lights". Corners are unit
 * directions. */
#ifndef CLEAVE_KERNEL_LIGHT_SPHERICAL_TRIANGLE_H
#define CLEAVE_KERNEL_LIGHT_SPHERICAL_TRIANGLE_H

#include "kernel/geometry/triangle.h"

/* Steradians. Below this, sampling by area is as good, and rounding spoils sampling by angle. */
#define MIN_SOLID_ANGLE 0.03f

INLINE float corners_volume(Corners seen)
{
    return fabs(dot(seen.a, corners_cross(seen)));
}

/* Van Oosterom and Strackee 1983. Gives 0 for one that is far too small to sample by angle. */
INLINE float solid_angle(Corners seen)
{
    const float volume = corners_volume(seen);
    const float spread = 1.0f + dot(seen.a, seen.b) + dot(seen.a + seen.b, seen.c);
    return volume < spread * (MIN_SOLID_ANGLE / 64.0f) ? 0.0f : 2.0f * atan2(volume, spread);
}

/* Sweeps about corner a, from b towards c, until it has covered `swept` steradians; `outwards`
 * then goes from a to the far edge. */
INLINE float3 sample_spherical_triangle(Corners seen, float swept, float outwards)
{
    const float sine = fast_sin(0.5f * swept);
    const float from_b =
        corners_volume(seen) * fast_cos(0.5f * swept) - dot(seen.a + seen.b, seen.c) * sine;
    const float3 halfway = seen.b * from_b + seen.c * ((1.0f + dot(seen.a, seen.b)) * sine);
    const float3 edge = reflect(seen.b, normalize_or(halfway, seen.b));
    const float edge_drop = 0.5f * length_squared(edge - seen.a);
    const float drop = outwards * edge_drop;
    const float t = safe_sqrt(safe_divide(outwards * (2.0f - drop), 2.0f - edge_drop));
    return normalize_or(seen.a * (1.0f - drop - t * (1.0f - edge_drop)) + edge * t, seen.a);
}

#endif
