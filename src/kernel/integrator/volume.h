/* The stage of a path that is inside volumes, between its ray's start and what the ray has hit. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_VOLUME_H
#define CLEAVE_KERNEL_INTEGRATOR_VOLUME_H

#include "kernel/integrator/direct_light.h"
#include "kernel/integrator/shadow.h"
#include "kernel/volume/free_flight.h"

enum { VOLUME_CROSSED, VOLUME_SCATTERED, VOLUME_ABSORBED };

/* A camera ray starts inside an object if the first of its surfaces overhead is a back. */
INLINE void find_camera_volumes(const KernelScene *scene, Path *path)
{
    for (uint entry = 1; entry < scene->params->volume_count; entry++) {
        const VolumeData volume = scene->volumes[entry];
        if (volume.object == NONE || !scene->objects[volume.object].holds_camera) {
            continue;
        }
        Ray ray = ray_from(path->ray.origin, vec3(0, 0, 1), RAY_UNLIMITED, 0, path->ray.time);
        ray.only_object = volume.object;
        const Hit hit = trace_closest(scene, &ray);
        if (hit.primitive != NONE) {
            const ShadePoint point = point_from_hit(scene, &ray, hit);
            if (point.backfacing && point.shader == volume.shader) {
                volume_stack_push(&path->volumes, entry);
            }
        }
    }
}

/* Any light will do to aim equiangular sampling at, as the medium's own sampling covers the whole
 * ray. */
INLINE Equiangular equiangular_for_march(const KernelScene *scene, const Path *path, March march,
                                         float random)
{
    const Equiangular none = {0, 0, 0, 0};
    if (!scene->params->lights.count) {
        return none;
    }
    const float t =
        march.end < VOLUME_HORIZON ? mix(march.start, march.end, march.jitter) : march.start;
    const LightChoice choice =
        choose_light(scene,
                     receiver_at(scene, path->ray.origin + path->ray.direction * t, splat3(0), true,
                                 path->region),
                     random);
    if (!(choice.probability > 0.0f)) {
        return none;
    }
    GLOBAL const LightNode *node = &scene->light_tree[scene->lights[choice.light].node];
    if (node->flags & NODE_DISTANT) {
        return none;
    }
    return equiangular_from(&path->ray, march, LOAD3(node->center), node->radius);
}

INLINE FlightPlan plan_flight(const Path *path, March march, Equiangular equiangular, float4 random)
{
    const float3 odds = fabs(path->throughput) / sum3(fabs(path->throughput));
    const bool red = random.w < odds.x;
    const bool blue = random.w >= odds.x + odds.y && odds.z > 0.0f;
    FlightPlan plan = {odds, vec3(red, !red && !blue, blue), -log1p(-random.x), -1, random.y};
    if (equiangular.height > 0.0f && choose_second(1, 1, &plan.random)) {
        plan.equiangular_t = equiangular_sample(equiangular, march, plan.random);
    }
    return plan;
}

/* The point of an event, and the lobes that scatter there. */
INLINE ShadePoint shade_volume_event(const KernelScene *scene, const Path *path, VolumeEvent event,
                                     Closures *closures)
{
    medium_at(scene, path, event.probe, closures);
    ShadePoint point = medium_point(scene, path, event.t);
    point.region = world_region(scene, point.position);
    return point;
}

/* The shadow ray is traced at once: the path's slot is still needed for the surface ahead. */
INLINE void volume_direct_light(const KernelScene *scene, const Path *path, VolumeEvent event,
                                Lobe *lobes)
{
    Closures closures = closures_empty(lobes, MAX_LOBES);
    const ShadePoint point = shade_volume_event(scene, path, event, &closures);
    const DirectLight lit = sample_direct_light(scene, path, &point, true,
                                                path_random(scene, path, SET_VOLUME_LIGHT).xyz);
    if (!(lit.sample.pdf > 0.0f) || !(scene->lights[lit.light].flags & RAY_VOLUME_SCATTER)) {
        return;
    }
    const PhaseValue phase = phase_evaluate(&closures, point.wo, lit.sample.direction);
    const float3 weight = path->throughput * event.transmittance * phase.value *
                          (light_mis_over_pdf(scene, lit, phase.pdf) / event.pdf);
    if (!is_zero3(weight * lit.sample.radiance)) {
        Path shadow = shadow_to_light(scene, path, &point, lit, weight);
        integrate_shadow(scene, &shadow);
    }
}

INLINE bool volume_scatter(const KernelScene *scene, Path *path, VolumeEvent event, Lobe *lobes)
{
    Closures closures = closures_empty(lobes, MAX_LOBES);
    const ShadePoint point = shade_volume_event(scene, path, event, &closures);
    const float4 random = path_random(scene, path, SET_SCATTER);
    const PhaseSample sample = phase_sample(&closures, point.wo, random.xyz);
    if (!(sample.phase.pdf * event.pdf > 0.0f)) {
        return false;
    }
    path->throughput *= event.transmittance * sample.phase.value / (sample.phase.pdf * event.pdf);
    return path_scatter(scene, path, &point, sample.direction,
                        RAY_VOLUME_SCATTER | PATH_MIS_TWO_SIDED, sample.phase.pdf, random.w);
}

/* After VOLUME_CROSSED the hit stands. After VOLUME_SCATTERED the path has a new ray. */
INLINE uint integrate_volumes(const KernelScene *scene, Path *path, Hit hit)
{
    if (path->step == 0 && scene->params->camera_in_volume) {
        find_camera_volumes(scene, path);
    }
    if (hit.primitive == NONE && !(path->ray.flags & PATH_FAST_GI)) {
        /* A ray that escapes was in no closed mesh. As in Cycles, far clipping is escape too. */
        path->volumes = volume_stack_of_world(scene);
    }
    if (!in_volume(scene, path->volumes) || is_zero3(path->throughput) ||
        is_subsurface_path(scene, path->ray.flags)) {
        return VOLUME_CROSSED;
    }
    const float4 random = path_random(scene, path, SET_VOLUME);
    const March march = march_over(scene, path, hit.t, random.z);
    const bool scatters = !(path->ray.flags & (PATH_EMISSION_ONLY | PATH_NO_TRANSPARENCY));
    const Equiangular equiangular =
        equiangular_for_march(scene, path, march, path_random(scene, path, SET_VOLUME_LIGHT).w);
    const FlightPlan plan = plan_flight(path, march, equiangular, random);
    Lobe lobes[MAX_LOBES];
    FreeFlight flight = sample_free_flight(scene, path, march, plan, scatters ? lobes : 0);
    film_add_emission(scene, path, emission_throughput(path) * flight.emission, NONE);
    if (flight.lit.t >= 0.0f) {
        flight.lit.pdf = lit_pdf(&flight, &plan, equiangular);
        volume_direct_light(scene, path, flight.lit, lobes);
    }
    if (flight.scatter.t >= 0.0f) {
        return volume_scatter(scene, path, flight.scatter, lobes) ? VOLUME_SCATTERED
                                                                  : VOLUME_ABSORBED;
    }
    path->throughput *=
        transmittance_of(flight.depth) *
        safe_divide(1.0f, dot(plan.channels, transmittance_of(flight.sampled_depth)));
    return min3(flight.depth) < OPAQUE_DEPTH ? VOLUME_CROSSED : VOLUME_ABSORBED;
}

#endif
