/* The stage of a path that is inside volumes, between its ray's start and what the ray has hit. It
 * finds where things happen; volume_scatter.h then samples the light and the new direction. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_VOLUME_H
#define CLEAVE_KERNEL_INTEGRATOR_VOLUME_H

#include "kernel/bvh/trace.h"
#include "kernel/film/write.h"
#include "kernel/volume/equiangular.h"
#include "kernel/volume/free_flight.h"

/* A path that has been blurred samples a light for certain only if the medium sends it
 * this share of the light or more. */
#define LIT_ROULETTE_WEIGHT 0.25f

/* In constant volumes the place to light has a closed form, which is left until it is needed. The
 * event's weight is then the path's throughput. */
#define LIT_LATER (-4.0f)

/* Where a flight's light sample is taken. */
typedef struct LightPlan {
    Equiangular equiangular;
    float lit_at;
} LightPlan;

/* What is left to do after a flight. The weights include the path's throughput. */
typedef struct VolumeEvents {
    VolumeEvent scatter, lit;
    float lit_extinction; /* Of the slabs. */
    bool is_crossed;      /* The path's hit stands. */
} VolumeEvents;

INLINE bool has_volume_events(const KernelScene *scene, const VolumeEvents *events)
{
    return HAS(scene, FEATURE_VOLUME_SCATTER) &&
           (events->scatter.t >= 0.0f || events->lit.t >= 0.0f);
}

/* A camera ray starts inside an object if the first of its surfaces overhead is a back. */
INLINE void find_camera_volumes(const KernelScene *scene, Path *path)
{
    for (uint entry = 1; entry < scene->params->volume_count; entry++) {
        GLOBAL const VolumeData *volume = &scene->volumes[entry];
        if (volume->object == NONE || !FETCH(scene, objects, volume->object).holds_camera) {
            continue;
        }
        Ray ray = ray_from(path->ray.origin, vec3(0, 0, 1), RAY_UNLIMITED, 0, path->ray.time);
        ray.only_object = volume->object;
        const Hit hit = trace_closest(scene, &ray);
        if (hit.primitive != NONE) {
            const ShadePoint point = point_from_hit(scene, &ray, hit);
            if (point.backfacing && point.shader == volume->shader) {
                volume_stack_push(scene, &path->volumes, entry);
            }
        }
    }
}

/* Settles which volumes the ray is in. False if it needs no flight. */
INLINE bool volumes_begin(const KernelScene *scene, Path *path, Hit hit)
{
    if (HAS(scene, FEATURE_CAMERA_VOLUMES) && path->step == 0) {
        find_camera_volumes(scene, path);
    }
    if (hit.primitive == NONE && !(path->ray.flags & PATH_FAST_GI)) {
        /* A ray that escapes was in no closed mesh. As in Cycles, far clipping is escape too. */
        path->volumes = volume_stack_of_world(scene);
    }
    return in_volume(scene, path->volumes) && !is_zero3(path->throughput) &&
           !is_subsurface_path(scene, path->ray.flags);
}

INLINE bool path_may_scatter(const KernelScene *scene, const Path *path)
{
    return HAS(scene, FEATURE_VOLUME_SCATTER) &&
           !(path->ray.flags & (PATH_EMISSION_ONLY | PATH_NO_TRANSPARENCY));
}

/* Whether the path will most likely scatter, and nothing that glows lies beyond. */
INLINE bool volumes_are_dense(const KernelScene *scene, VolumeStack volumes)
{
    uint flags = 0;
    while (HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) && in_volume(scene, volumes)) {
        flags |= scene->volumes[volume_stack_pop(scene, &volumes)].flags;
    }
    return (flags & (VOLUME_DENSE | VOLUME_EMITS)) == VOLUME_DENSE;
}

INLINE LightPlan plan_light_by_medium(const KernelScene *scene, const Path *path)
{
    LightPlan plan = {{0, 0, 0, 0}, LIT_NOWHERE};
    if (path_may_scatter(scene, path)) {
        plan.lit_at = volumes_are_dense(scene, path->volumes) ? LIT_AT_SCATTER : LIT_BY_MEDIUM;
    }
    return plan;
}

/* Half of the flights that pass a lamp sample it by angle. */
INLINE LightPlan plan_light(const KernelScene *scene, const Path *path, float end)
{
    LightPlan plan = plan_light_by_medium(scene, path);
    if (plan.lit_at == LIT_NOWHERE) {
        return plan;
    }
    const float4 random = path_random(scene, path, SET_VOLUME);
    const March march = march_over(scene, path, end, random.z);
    plan.equiangular = equiangular_for_march(scene, path, march);
    if (plan.equiangular.height > 0.0f && random.y >= 0.5f) {
        plan.lit_at = equiangular_sample(plan.equiangular, march, 2.0f * random.y - 1.0f);
    }
    return plan;
}

/* `random` is the path's SET_VOLUME. */
INLINE FreeFlight flight_for_path(const KernelScene *scene, const Path *path, LightPlan plan,
                                  float4 random)
{
    random.y *= plan.equiangular.height > 0.0f ? 2.0f : 1.0f; /* The half that plan_light left. */
    return flight_begin(path->throughput, path_may_scatter(scene, path), plan.lit_at, random);
}

/* The object whose light group gets the volumes' emission: that of one which emits, or NONE. */
INLINE uint emitting_object(const KernelScene *scene, VolumeStack volumes)
{
    while (HAS(scene, FEATURE_LIGHT_PASSES) && in_volume(scene, volumes)) {
        GLOBAL const VolumeData *volume = &scene->volumes[volume_stack_pop(scene, &volumes)];
        if (volume->flags & VOLUME_EMITS) {
            return volume->object;
        }
    }
    return NONE;
}

/* Adds the emission, and dims a path that has got through. */
INLINE VolumeEvents flight_end(const KernelScene *scene, Path *path, const FreeFlight *flight,
                               Medium slab)
{
    if (!is_zero3(flight->emission)) {
        film_add_emission(scene, path, emission_throughput(path) * flight->emission,
                          emitting_object(scene, path->volumes));
    }
    VolumeEvents events = {flight->scatter, flight_lit_event(flight), lit_extinction(slab), false};
    events.scatter.weight *= path->throughput;
    events.lit.weight *= path->throughput;
    if (events.scatter.t < 0.0f) {
        path->throughput *= flight_crossing_weight(flight);
        events.is_crossed = !is_zero3(path->throughput);
    }
    return events;
}

/* The chance that a path in a constant medium samples a light. */
INLINE float lit_odds(const Path *path, Medium medium, float end)
{
    const bool is_sharp = path->min_pdf == FLT_MAX;
    const float reach = decayed_length(lit_extinction(medium), end - path->ray.t_min);
    const float share = max3(fabs(path->throughput) * medium.scattering) * reach;
    return is_sharp ? 1.0f : fmin(share * (1.0f / LIT_ROULETTE_WEIGHT), 1.0f);
}

/* The whole flight of a path whose volumes need no shaders. Its plan is LIT_LATER. */
INLINE VolumeEvents cross_constant_volumes(const KernelScene *scene, Path *path, float end)
{
    const Medium medium = constant_medium(scene, path);
    const bool scatters = path_may_scatter(scene, path) && !is_zero3(medium.scattering);
    const float4 random = scatters ? path_random(scene, path, SET_VOLUME) : vec4(0, 0, 0, 0);
    const LightPlan plan = {{0, 0, 0, 0}, LIT_NOWHERE};
    FreeFlight flight = flight_for_path(scene, path, plan, random);
    flight_cross_slab(scene, &flight, medium, path->ray.t_min, end, -1.0f);
    if (scatters) {
        const float odds = lit_odds(path, medium, end);
        const uint state = hash_combine(as_uint(random.z), path->pixel);
        flight.lit.t = bits_to_unit_float(state) < odds ? path->ray.t_min : -1.0f;
        flight.lit.weight = splat3(safe_divide(1.0f, odds));
    }
    return flight_end(scene, path, &flight, medium);
}

#endif
