/* The stage that takes a path from where it entered an object to where it comes out. It advances a
 * ray at a time, so that a GPU's lanes can take new paths while their neighbours walk on. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_CROSS_H
#define CLEAVE_KERNEL_INTEGRATOR_SUBSURFACE_CROSS_H

#include "kernel/bvh/trace.h"
#include "kernel/integrator/subsurface_probe.h"
#include "kernel/integrator/subsurface_walk.h"

typedef struct Passage {
    Ray ray;
    uint random;
    RandomWalk walk;
    Probe probe;
    bool is_out; /* The ray now runs straight from the way in to the way out. */
} Passage;

INLINE Passage passage_begin(const KernelScene *scene, const Path *path)
{
    const float4 random = path_random(scene, path, SET_SUBSURFACE);
    const uint seed = hash_combine(pixel_seed(scene, path->pixel), path->sample);
    Passage passage = {.ray = path->ray, .random = hash_combine(seed, path->step)};
    passage.ray.only_object = path->ray.source_object;
    if (path->interior.method == SUBSURFACE_BURLEY) {
        passage.probe = probe_begin(path, &passage.ray, random);
    } else {
        passage.walk = random_walk_begin(path, &passage.ray, random.xy);
    }
    return passage;
}

/* Has the path look at its way out from outside, along a ray too short for lamps or volumes. */
INLINE Hit passage_end(Path *path, Hit hit, float3 position, float3 outwards, float3 weight)
{
    path->ray = ray_from(position, -outwards, 0.0f, path->ray.flags, path->ray.time);
    path->throughput *= weight;
    hit.t = 0.0f;
    return hit;
}

/* Takes in what the ray hit. Returns false when `way_out` is settled. */
INLINE bool passage_advance(const KernelScene *scene, Path *path, Passage *passage, Hit hit,
                            Hit *way_out)
{
    Ray *ray = &passage->ray;
    *way_out = hit_nothing(0.0f);
    if (path->interior.method == SUBSURFACE_BURLEY) {
        Probe *probe = &passage->probe;
        if (hit.primitive != NONE && probe->hits++ < MOST_PROBE_HITS) {
            probe_offer(scene, path, probe, ray, hit, random_next_float(&passage->random));
            ray_pass(ray, hit);
            return true;
        }
        *way_out = passage_end(path, probe->hit, probe->position, probe->normal,
                               probe->tint * probe->total);
        return false;
    }
    const float3 size = fabs(path->throughput);
    const uint state = random_walk_step(&passage->walk, ray, hit,
                                        size * fast_divide(1.0f, max3(size)), &passage->random);
    if (state == CROSSING_DONE) {
        *way_out = passage_end(path, hit, ray->origin + ray->direction * hit.t, ray->direction,
                               passage->walk.weight);
    }
    return state == CROSSING_GOES_ON;
}

/* An object may reach through the boundaries of other objects' volumes, so those between the way in
 * and the way out are entered or left. */
INLINE bool passage_cross_boundary(const KernelScene *scene, Path *path, Ray *ray, Hit hit,
                                   uint own_object)
{
    if (hit.primitive == NONE) {
        return false;
    }
    if (hit.object != own_object && (scene->objects[hit.object].flags & OBJECT_HAS_VOLUME)) {
        const ShadePoint point = point_from_hit(scene, ray, hit);
        path->volumes = volumes_after(scene, path->volumes, &point);
    }
    ray_pass(ray, hit);
    return true;
}

/* Traces one ray. Returns false when the passage is over: then `way_out`, which the caller must
 * keep between steps, is the hit to shade, or a miss if the path is lost. */
INLINE bool passage_step(const KernelScene *scene, Path *path, Passage *passage, Hit *way_out)
{
    const Hit hit = trace_closest(scene, &passage->ray);
    if (HAS(scene, FEATURE_VOLUME) && passage->is_out) {
        return passage_cross_boundary(scene, path, &passage->ray, hit, way_out->object);
    }
    const float3 way_in = path->ray.origin;
    if (passage_advance(scene, path, passage, hit, way_out)) {
        return true;
    }
    passage->is_out = HAS(scene, FEATURE_VOLUME) && way_out->primitive != NONE &&
                      (scene->objects[way_out->object].flags & OBJECT_NEAR_VOLUME);
    if (passage->is_out) {
        const float3 across = path->ray.origin - way_in;
        passage->ray = ray_from(way_in, unit_or(across, path->ray.direction), length(across),
                                RAY_VISIBILITY & ~RAY_TRANSMIT, path->ray.time);
    }
    return passage->is_out;
}

INLINE Hit subsurface_cross(const KernelScene *scene, Path *path)
{
    Passage passage = passage_begin(scene, path);
    Hit way_out = hit_nothing(0.0f);
    while (passage_step(scene, path, &passage, &way_out)) {
    }
    return way_out;
}

#endif
