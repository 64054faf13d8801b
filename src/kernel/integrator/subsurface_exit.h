/* The stage that takes a path from where it entered an object to where it comes out. It advances a
 * ray at a time, so that a GPU's lanes can take new paths while their neighbours walk on. Only its
 * two ends need the path. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_EXIT_H
#define CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_EXIT_H

#include "kernel/bvh/mesh_traversal.h"
#include "kernel/bvh/trace.h"
#include "kernel/integrator/subsurface_disk.h"
#include "kernel/integrator/subsurface_walk.h"

typedef struct SubsurfaceState {
    Ray ray;
    uint random;
    bool is_probe;
    RandomWalk walk;
    DiskProbe probe;
} SubsurfaceState;

INLINE SubsurfaceState subsurface_begin(const KernelScene *scene, const Path *path)
{
    const float4 random = path_random(scene, path, SET_SUBSURFACE);
    const uint seed = hash_combine(pixel_seed(scene, path->pixel), path->sample);
    SubsurfaceState crossing = {
        .ray = ray_from(path->ray.origin, path->ray.direction, 0, 0, path->ray.time),
        .random = hash_combine(seed, path->step),
        .is_probe =
            HAS(scene, FEATURE_SUBSURFACE_DISK) && path->interior.method == SUBSURFACE_BURLEY};
    crossing.ray.only_object = crossing.ray.source_object = path->ray.source_object;
    crossing.ray.source_primitive = path->ray.source_primitive;
    if (crossing.is_probe) {
        crossing.probe = probe_begin(path, &crossing.ray, random);
    } else {
        crossing.walk = random_walk_begin(path, &crossing.ray, random.xy);
    }
    return crossing;
}

/* Takes in what the ray hit, and gives a WALK_ state. */
INLINE uint subsurface_advance(const KernelScene *scene, SubsurfaceState *crossing, Hit hit)
{
    if (!HAS(scene, FEATURE_SUBSURFACE_DISK) || !crossing->is_probe) {
        return random_walk_step(&crossing->walk, &crossing->ray, hit, &crossing->random);
    }
    DiskProbe *probe = &crossing->probe;
    if (hit.primitive == NONE || probe->hits++ == MAX_PROBE_HITS) {
        return probe->hit.primitive == NONE ? WALK_ABSORBED : WALK_EXITS;
    }
    probe_offer(scene, probe, &crossing->ray, hit, random_next_float(&crossing->random));
    ray_skip_hit(&crossing->ray, hit);
    return WALK_CONTINUES;
}

/* An object may reach through the boundaries of other objects' volumes, so those between the entry
 * and the exit are entered or left. */
INLINE void subsurface_cross_volumes(const KernelScene *scene, Path *path, float3 entry,
                                     uint own_object)
{
    const float3 across = path->ray.origin - entry;
    Ray ray = ray_from(entry, normalize_or(across, path->ray.direction), length(across),
                       RAY_VISIBILITY & ~RAY_TRANSMIT, path->ray.time);
    for (;;) {
        const Hit hit = trace_closest(scene, &ray);
        if (hit.primitive == NONE) {
            return;
        }
        if (hit.object != own_object &&
            (FETCH(scene, objects, hit.object).flags & OBJECT_HAS_VOLUME)) {
            const ShadePoint point = point_from_hit(scene, &ray, hit);
            path->volumes = volume_stack_cross(scene, path->volumes, &point);
        }
        ray_skip_hit(&ray, hit);
    }
}

/* After WALK_EXITS, with the last ray's hit. Has the path look at its exit from outside, along a
 * ray too short for lamps or volumes, and gives the hit to shade. */
INLINE Hit subsurface_end(const KernelScene *scene, Path *path, const SubsurfaceState *crossing,
                          Hit hit)
{
    const float3 entry = path->ray.origin;
    float3 position = crossing->ray.origin + crossing->ray.direction * hit.t;
    float3 outwards = crossing->ray.direction;
    float3 weight = crossing->walk.weight;
    if (HAS(scene, FEATURE_SUBSURFACE_DISK) && crossing->is_probe) {
        hit = crossing->probe.hit;
        position = crossing->probe.position;
        outwards = crossing->probe.normal;
        weight = crossing->probe.tint * crossing->probe.total;
    }
    path->ray = ray_from(position, -outwards, 0.0f, path->ray.flags, path->ray.time);
    path->throughput *= weight;
    if (HAS(scene, FEATURE_VOLUME) &&
        (FETCH(scene, objects, hit.object).flags & OBJECT_NEAR_VOLUME)) {
        subsurface_cross_volumes(scene, path, entry, hit.object);
    }
    hit.t = 0.0f;
    return hit;
}

/* The hit to shade, or a miss if the path is lost. */
INLINE Hit subsurface_find_exit(const KernelScene *scene, Path *path)
{
    SubsurfaceState crossing = subsurface_begin(scene, path);
    for (;;) {
        const Hit hit = trace_mesh(scene, &crossing.ray);
        const uint outcome = subsurface_advance(scene, &crossing, hit);
        if (outcome != WALK_CONTINUES) {
            return outcome == WALK_EXITS ? subsurface_end(scene, path, &crossing, hit)
                                         : hit_miss(0.0f);
        }
    }
}

#endif
