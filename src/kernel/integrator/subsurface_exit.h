/* The stage that takes a path from where it entered an object to where it comes out. It advances a
 * ray at a time, so that a GPU's lanes can take new paths while their neighbours walk on. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_EXIT_H
#define CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_EXIT_H

#include "kernel/bvh/trace.h"
#include "kernel/integrator/subsurface_disk.h"
#include "kernel/integrator/subsurface_walk.h"

typedef struct SubsurfaceState {
    Ray ray;
    uint random;
    RandomWalk walk;
    DiskProbe probe;
    bool is_out; /* The ray now runs straight from the entry to the exit. */
} SubsurfaceState;

INLINE SubsurfaceState subsurface_begin(const KernelScene *scene, const Path *path)
{
    const float4 random = path_random(scene, path, SET_SUBSURFACE);
    const uint seed = hash_combine(pixel_seed(scene, path->pixel), path->sample);
    SubsurfaceState crossing = {.ray = path->ray, .random = hash_combine(seed, path->step)};
    crossing.ray.only_object = path->ray.source_object;
    if (path->interior.method == SUBSURFACE_BURLEY) {
        crossing.probe = probe_begin(path, &crossing.ray, random);
    } else {
        crossing.walk = random_walk_begin(path, &crossing.ray, random.xy);
    }
    return crossing;
}

/* Has the path look at its exit from outside, along a ray too short for lamps or volumes. */
INLINE Hit subsurface_end(Path *path, Hit hit, float3 position, float3 outwards, float3 weight)
{
    path->ray = ray_from(position, -outwards, 0.0f, path->ray.flags, path->ray.time);
    path->throughput *= weight;
    hit.t = 0.0f;
    return hit;
}

/* Takes in what the ray hit. Returns false when `exit_hit` is settled. */
INLINE bool subsurface_advance(const KernelScene *scene, Path *path, SubsurfaceState *crossing,
                               Hit hit, Hit *exit_hit)
{
    Ray *ray = &crossing->ray;
    *exit_hit = hit_miss(0.0f);
    if (path->interior.method == SUBSURFACE_BURLEY) {
        DiskProbe *probe = &crossing->probe;
        if (hit.primitive != NONE && probe->hits++ < MAX_PROBE_HITS) {
            probe_offer(scene, path, probe, ray, hit, random_next_float(&crossing->random));
            ray_skip_hit(ray, hit);
            return true;
        }
        *exit_hit = subsurface_end(path, probe->hit, probe->position, probe->normal,
                                   probe->tint * probe->total);
        return false;
    }
    const float3 size = fabs(path->throughput);
    const uint state = random_walk_step(&crossing->walk, ray, hit,
                                        size * fast_divide(1.0f, max3(size)), &crossing->random);
    if (state == WALK_EXITS) {
        *exit_hit = subsurface_end(path, hit, ray->origin + ray->direction * hit.t, ray->direction,
                                   crossing->walk.weight);
    }
    return state == WALK_CONTINUES;
}

/* An object may reach through the boundaries of other objects' volumes, so those between the entry
 * and the exit are entered or left. */
INLINE bool subsurface_cross_boundary(const KernelScene *scene, Path *path, Ray *ray, Hit hit,
                                      uint own_object)
{
    if (hit.primitive == NONE) {
        return false;
    }
    if (hit.object != own_object && (scene->objects[hit.object].flags & OBJECT_HAS_VOLUME)) {
        const ShadePoint point = point_from_hit(scene, ray, hit);
        path->volumes = volume_stack_cross(scene, path->volumes, &point);
    }
    ray_skip_hit(ray, hit);
    return true;
}

/* Traces one ray. Returns false when the crossing is over: then `exit_hit`, which the caller must
 * keep between steps, is the hit to shade, or a miss if the path is lost. */
INLINE bool subsurface_step(const KernelScene *scene, Path *path, SubsurfaceState *crossing,
                            Hit *exit_hit)
{
    const Hit hit = trace_closest(scene, &crossing->ray);
    if (HAS(scene, FEATURE_VOLUME) && crossing->is_out) {
        return subsurface_cross_boundary(scene, path, &crossing->ray, hit, exit_hit->object);
    }
    const float3 entry = path->ray.origin;
    if (subsurface_advance(scene, path, crossing, hit, exit_hit)) {
        return true;
    }
    crossing->is_out = HAS(scene, FEATURE_VOLUME) && exit_hit->primitive != NONE &&
                       (scene->objects[exit_hit->object].flags & OBJECT_NEAR_VOLUME);
    if (crossing->is_out) {
        const float3 across = path->ray.origin - entry;
        crossing->ray = ray_from(entry, normalize_or(across, path->ray.direction), length(across),
                                 RAY_VISIBILITY & ~RAY_TRANSMIT, path->ray.time);
    }
    return crossing->is_out;
}

INLINE Hit subsurface_find_exit(const KernelScene *scene, Path *path)
{
    SubsurfaceState crossing = subsurface_begin(scene, path);
    Hit exit_hit = hit_miss(0.0f);
    while (subsurface_step(scene, path, &crossing, &exit_hit)) {
    }
    return exit_hit;
}

#endif
