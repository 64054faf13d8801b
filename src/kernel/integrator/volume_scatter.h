/* What happens at the places that a flight has found: a light is sampled at one, and the path
 * takes a new direction at the other. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_VOLUME_SCATTER_H
#define CLEAVE_KERNEL_INTEGRATOR_VOLUME_SCATTER_H

#include "kernel/integrator/bounce.h"
#include "kernel/integrator/direct_light.h"
#include "kernel/integrator/volume.h"
#include "kernel/volume/medium.h"

enum { VOLUME_SCATTERS = 1, VOLUME_CASTS_SHADOW = 2 };

/* The place to light that cross_constant_volumes has put off. */
INLINE VolumeEvent light_constant_volumes(const KernelScene *scene, const Path *path, float end,
                                          float3 throughput, LightPlan plan)
{
    float4 random = path_random(scene, path, SET_VOLUME);
    random.y *= plan.equiangular.height > 0.0f ? 2.0f : 1.0f;
    FreeFlight flight = flight_begin(throughput, false, plan.lit_at, random);
    flight_cross_slab(scene, &flight, constant_medium(scene, path), path->ray.t_min, end, -1.0f);
    VolumeEvent event = flight_lit_event(&flight);
    event.weight *= throughput;
    return event;
}

/* The density with which the medium itself chooses a place to light. Between tentative collisions
 * that is unknown, and the grids' majorants stand in. */
INLINE float medium_lit_pdf(const KernelScene *scene, const Path *path, float end, float extinction,
                            float t)
{
    const float start = path->ray.t_min;
    float pdf =
        safe_divide(fast_exp(-extinction * (t - start)), decayed_length(extinction, end - start));
    for (VolumeStack left = path->volumes;
         HAS(scene, FEATURE_HETEROGENEOUS_VOLUME) && in_volume(scene, left);) {
        GLOBAL const VolumeData *volume = &scene->volumes[volume_stack_pop(scene, &left)];
        if (volume->side) {
            const GridRay scaled = grid_ray(scene, volume, &path->ray);
            pdf += grid_segment(scene, volume, &scaled, t).majorant;
        }
    }
    return pdf;
}

/* Weighs the two ways of choosing the place to light, by the balance heuristic. */
INLINE float lit_mis_weight(const KernelScene *scene, const Path *path, float end,
                            const VolumeEvents *events, LightPlan plan)
{
    if (!HAS(scene, FEATURE_LAMPS | FEATURE_MESH_LIGHTS) || !(plan.equiangular.height > 0.0f)) {
        return 1;
    }
    const float own = medium_lit_pdf(scene, path, end, events->lit_extinction, events->lit.t);
    return safe_divide(2.0f * (plan.lit_at >= 0.0f ? 1.0f : own),
                       own + equiangular_pdf(plan.equiangular, events->lit.t));
}

/* Thin haze is lit on every ray and scatters few, so MIS must expect less of the scattered ones:
 * this is the share of rays that scatter. Only a constant medium is known well enough. */
INLINE float scattered_share(const KernelScene *scene, const Path *path, float end)
{
    const Medium medium = constant_medium(scene, path);
    const float rate = max3(medium.extinction);
    return rate * decayed_length(rate, end - path->ray.t_min);
}

/* `weight` is what the lobes' value is multiplied by. */
INLINE bool volume_direct_light(const KernelScene *scene, const Path *path, const ShadePoint *point,
                                const Closures *closures, float3 weight, float ray_share,
                                Path *shadow)
{
    const DirectLight lit = sample_direct_light(scene, path, point, true,
                                                path_random(scene, path, SET_VOLUME_LIGHT).xyz);
    if (!(lit.sample.pdf > 0.0f) || !(FETCH(scene, lights, lit.light).flags & RAY_VOLUME_SCATTER)) {
        return false;
    }
    const PhaseValue phase = phase_evaluate(closures, point->wo, lit.sample.direction);
    if (HAS(scene, FEATURE_POINT_LIGHTS) &&
        is_inside_spot(&FETCH(scene, lights, lit.light), point->position)) {
        ray_share = 0; /* See lamp_intersect. */
    }
    weight *= phase.value * light_mis_over_pdf(scene, lit, phase.pdf * ray_share);
    *shadow = shadow_to_light(scene, path, point, lit, weight);
    return !is_zero3(shadow->throughput);
}

INLINE bool volume_scatter(const KernelScene *scene, Path *path, const ShadePoint *point,
                           const Closures *closures, float3 weight, float ray_share)
{
    const float4 random = path_random(scene, path, SET_SCATTER);
    const PhaseSample sample = phase_sample(closures, point->wo, random.xyz);
    if (!(sample.phase.pdf > 0.0f)) {
        return false;
    }
    path->throughput = weight * sample.phase.value * fast_divide(1.0f, sample.phase.pdf);
    const bool goes_on =
        path_scatter(scene, path, point, sample.direction, RAY_VOLUME_SCATTER | PATH_MIS_TWO_SIDED,
                     sample.phase.pdf, random.w);
    path->scatter_pdf *= ray_share;
    return goes_on;
}

/* Where a path scatters, fog is to the denoiser a surface that faces the camera. */
INLINE void guide_denoiser_in_volume(const KernelScene *scene, const Path *path, float3 albedo)
{
    if (path_needs_denoiser_guides(scene, path)) {
        film_add_vector(scene, path->pixel, PASS_GUIDE_ALBEDO, albedo * path_guide_share(path));
        film_add_vector(scene, path->pixel, PASS_GUIDE_NORMAL, vec3(0, 0, -path_guide_share(path)));
    }
}

/* Gives VOLUME_ flags. `end` is the distance to the ray's hit. */
INLINE uint shade_volume_events(const KernelScene *scene, Path *path, float end,
                                VolumeEvents events, LightPlan plan, Path *shadow)
{
    const bool is_constant = !HAS(scene, FEATURE_VOLUME_SHADERS) || plan.lit_at == LIT_LATER;
    const float ray_share = is_constant ? scattered_share(scene, path, end) : 1.0f;
    if (events.lit.t >= 0.0f && is_constant) {
        plan = plan_light(scene, path, end);
        events.lit = light_constant_volumes(scene, path, end, events.lit.weight, plan);
    }
    if (events.lit.t >= 0.0f) {
        events.lit.weight *= lit_mis_weight(scene, path, end, &events, plan);
    }
    Lobe lobes[MAX_LOBES];
    Closures closures = closures_empty(lobes, 0);
    float shaded = -1;
    uint outcome = 0;
    /* A loop, so that a program holds the interpreter once. */
#pragma nounroll
    for (uint pass = 0; pass < 2; pass++) {
        const VolumeEvent event = pass ? events.scatter : events.lit;
        if (event.t < 0.0f) {
            continue;
        }
        /* Most events hold the scattering coefficient, and so do the lobes. */
        const bool is_scaled = pass || plan.lit_at < 0.0f;
        const float probe = event.probe < 0.0f ? event.t : event.probe;
        if (probe != shaded && (shaded < 0.0f || HAS(scene, FEATURE_VOLUME_SHADERS))) {
            closures = phase_lobes_at(scene, path, probe, !is_scaled, lobes);
            shaded = probe;
        }
        ShadePoint point = medium_point(scene, path, event.t);
        point.region = world_region(scene, point.position);
        if (HAS(scene, FEATURE_LINKING)) { /* One of the volumes decides which lights reach it. */
            point.object = scene->volumes[volume_stack_at(scene, path->volumes, 0)].object;
        }
        float3 weight = event.weight;
        if (is_scaled) {
            weight = safe_divide3(weight, closures_scattering(&closures));
        }
        if (pass) {
            guide_denoiser_in_volume(scene, path, event.weight);
            outcome |= volume_scatter(scene, path, &point, &closures, weight, ray_share)
                           ? VOLUME_SCATTERS
                           : 0;
        } else if (closures.count &&
                   volume_direct_light(scene, path, &point, &closures, weight, ray_share, shadow)) {
            outcome = VOLUME_CASTS_SHADOW;
        }
    }
    return outcome;
}

#endif
