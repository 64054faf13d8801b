/* Subsurface scattering by a profile of distance: Christensen and Burley 2015, "Approximate
 * Reflectance Profiles for Efficient Subsurface Scattering". The exit is one of the hits of a
 * probe through a disk about the entry: King et al. 2013, "BSSRDF Importance Sampling". */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_DISK_H
#define CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_DISK_H

#include "kernel/closure/lobe.h"
#include "kernel/state/path.h"

/* In radii; the profile ends here. */
#define BURLEY_REACH 16.0f

/* The parts of the profile's two exponentials that lie within its reach. */
#define BURLEY_SHORT_MASS 0.25f
#define BURLEY_LONG_MASS 0.746379038f

enum { MAX_PROBE_HITS = 32 };

typedef struct DiskProbe {
    float3 entry, inwards, radius;
    bool from_behind;
    float disk_density; /* Of the probe's distance from the entry, without the profile's norm. */
    float total;        /* The mean weights of the hits so far. */
    uint hits;
    /* The hit that is kept, with its weight over its mean, its place and its outward normal. */
    Hit hit;
    float3 tint, position, normal;
} DiskProbe;

INLINE float burley_channel(float radius, float r)
{
    if (r >= BURLEY_REACH * radius) {
        return 0.0f;
    }
    const float e = fast_exp(fast_divide(r, -3.0f * radius));
    return fast_divide(e + e * e * e, radius);
}

INLINE float3 burley_profile(float3 radius, float r)
{
    return vec3(burley_channel(radius.x, r), burley_channel(radius.y, r),
                burley_channel(radius.z, r));
}

/* In radii. */
INLINE float burley_sample(float random)
{
    const float mass = random * (BURLEY_SHORT_MASS + BURLEY_LONG_MASS);
    return mass < BURLEY_SHORT_MASS ? -fast_log(fmax(1.0f - 4.0f * mass, 1e-6f))
                                    : -3.0f * fast_log(1.0f - (mass - BURLEY_SHORT_MASS) / 0.75f);
}

/* The path's own ray starts at the entry, and points straight into the surface. Half of the probes
 * run along it, and the others along its two tangents. */
INLINE DiskProbe probe_begin(const Path *path, Ray *ray, float4 random)
{
    const float3 radius = path->interior.radius;
    const float3 used = vec3(radius.x > 0.0f, radius.y > 0.0f, radius.z > 0.0f);
    const float channel = random.z * sum3(used);
    const float size = channel < used.x            ? radius.x
                       : channel < used.x + used.y ? radius.y
                                                   : radius.z;
    const float r = burley_sample(random.x);
    const float half_length = size * safe_sqrt(square(BURLEY_REACH) - r * r);
    const Frame surface = frame_around(path->ray.direction);
    const float3 axis = random.w < 0.5f ? surface.z : random.w < 0.75f ? surface.x : surface.y;
    const float angle = TWO_PI_F * (random.y - 0.5f);
    const float3 start = vec3(r * size * fast_cos(angle), r * size * fast_sin(angle), -half_length);
    ray->origin += frame_to_world(frame_around(axis), start);
    ray->direction = axis;
    ray->t_max = 2.0f * half_length;
    ray->source_primitive = ray->source_object = NONE;
    const DiskProbe probe = {.entry = path->ray.origin,
                             .inwards = path->ray.direction,
                             .radius = radius,
                             .from_behind = path->interior.from_behind,
                             .disk_density = sum3(burley_profile(radius, r * size)) / sum3(used),
                             .hit = hit_miss(0.0f)};
    return probe;
}

/* Weighs a hit over the three axes by the power heuristic, and keeps it with a chance to match. */
INLINE void probe_offer(const KernelScene *scene, DiskProbe *probe, const Ray *ray, Hit hit,
                        float random)
{
    const ShadePoint point = point_from_hit(scene, ray, hit);
    const Frame surface = frame_around(probe->inwards);
    const float3 densities =
        frame_to_local(surface, point.geometric_normal) * vec3(0.25f, 0.25f, 0.5f);
    const float own = fabs(dot(densities, frame_to_local(surface, ray->direction)));
    const float3 weight = burley_profile(probe->radius, length(point.position - probe->entry)) *
                          safe_divide(own, length_squared(densities) * probe->disk_density);
    const float size = average3(weight);
    probe->total += size;
    if (random * probe->total < size) {
        probe->hit = hit;
        probe->tint = weight / size;
        probe->position = point.position;
        probe->normal =
            point.geometric_normal * (point.backfacing == probe->from_behind ? 1.0f : -1.0f);
    }
}

#endif
