/* What a path writes to the passes at each surface. None of it changes the path's light. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_PASSES_H
#define CLEAVE_KERNEL_INTEGRATOR_PASSES_H

#include "kernel/bvh/trace.h"
#include "kernel/closure/bsdf.h"
#include "kernel/film/guides.h"
#include "kernel/integrator/direct_light.h"
#include "kernel/volume/constant.h"

/* One more copy of the interpreter serves all of the passes that run shaders. */
NOINLINE Closures shade_for_pass(const KernelScene *scene, ShadePoint point, uint program)
{
    Closures closures = closures_empty(0, 0);
    interpret(scene, &point, program, RUN_PASS, &closures);
    return closures;
}

/* A point's emission and transparency. */
INLINE Closures shade_opacity_for_pass(const KernelScene *scene, ShadePoint point)
{
    const uint program = scene->shaders[point.shader].surface;
    return program == NONE
               ? closures_empty(0, 0)
               : shade_for_pass(scene, point, scene->programs[program - OPACITY_PROGRAM_LINK]);
}

/* An AOV's program gives its value as emission. */
INLINE void film_add_aovs(const KernelScene *scene, uint pixel, const ShadePoint *point)
{
    CONSTANT const FilmParams *film = &scene->params->film;
    for (uint aov = 0; aov < film->aov_count; aov++) {
        const uint program = scene->programs[film->aovs + point->shader * film->aov_count + aov];
        const float3 value =
            program == NONE ? splat3(0) : shade_for_pass(scene, *point, program).emission;
        if (program != NONE && is_finite(sum3(value))) {
            GLOBAL FilmSum *sums = film_pass(scene, pixel, PASS_AOVS) + 4 * aov;
            film_add3(sums, value);
            film_add(sums + 3, 1);
        }
    }
}

/* How much gets along a ray. It is traced at once, as the path's own shadow ray is spoken for, and
 * so volumes that need their shaders do not dim it. */
INLINE float3 ambient_visibility(const KernelScene *scene, Path probe)
{
    for (uint crossed = 0; !is_zero3(probe.throughput); crossed++) {
        const Hit hit = trace_shadow(scene, &probe.ray);
        if (HAS(scene, FEATURE_VOLUME_SLABS) && !volumes_need_shaders(scene, probe.volumes)) {
            probe.throughput *= constant_transmittance(scene, &probe, hit.t);
        }
        if (hit.primitive == NONE) {
            return probe.throughput;
        }
        if (!HAS(scene, FEATURE_TRANSPARENT_SHADOWS) || !(hit.flags & PRIM_TRANSPARENT_SHADOW) ||
            crossed > scene->params->integrator.transparent_max_bounce) {
            break;
        }
        ShadePoint point = point_from_hit(scene, &probe.ray, hit);
        point_set_path(scene, &probe, &point);
        if (scene->shaders[point.shader].surface != NONE) {
            probe.throughput *= shade_opacity_for_pass(scene, point).transparency;
        }
        ray_skip_hit(&probe.ray, hit);
        probe.volumes = volume_stack_cross(scene, probe.volumes, &point);
    }
    return splat3(0);
}

/* As in Cycles, only diffuse lobes lend their normals, and an object's own distance is unused. */
INLINE void film_add_occlusion(const KernelScene *scene, const Path *path, const ShadePoint *point,
                               const Closures *closures, float3 coverage)
{
    float3 normal = splat3(0);
#pragma nounroll
    for (uint i = 0; i < closures->count; i++) {
        const Lobe *lobe = lobe_at(&closures->store, i);
        normal += LOAD3(lobe->normal) *
                  (lobe->kind & LOBE_DIFFUSE ? fabs(average3(LOAD3(lobe->weight))) : 0.0f);
    }
    const float3 direction =
        frame_to_world(frame_around(normalize_or(normal, point->normal)),
                       warp_cosine_hemisphere(path_random(scene, path, SET_AMBIENT).zw));
    film_add_vector(
        scene, path->pixel, PASS_OCCLUSION,
        ambient_visibility(scene, shadow_from(scene, path, point, direction,
                                              scene->params->integrator.ao_distance, coverage)));
}

/* The colour passes and the denoiser's guides, which share the lobes' albedos. */
INLINE void film_add_albedos(const KernelScene *scene, Path *path, const ShadePoint *point,
                             const Closures *closures)
{
    const bool is_seen = HAS(scene, FEATURE_SURFACE_PASSES) && path_is_direct_view(path) &&
                         scene->params->film.has_colors;
    const bool guides = path_needs_denoiser_guides(scene, path);
    if (!is_seen && !guides) {
        return;
    }
    PassAlbedo albedo = {splat3(0), splat3(0), splat3(0)};
    GuideSums sums = {splat3(0), splat3(0), 0, splat3(0), 0, 0};
    for (uint i = 0; i < closures->count; i++) {
        const PassAlbedo part = lobe_albedo(scene, point, lobe_at(&closures->store, i));
        albedo.diffuse += part.diffuse;
        albedo.glossy += part.glossy;
        albedo.transmission += part.transmission;
        guide_sums_add(scene, lobe_at(&closures->store, i), part, &sums);
    }
    const float3 weight = path->throughput;
    if (is_seen) {
        film_add_vector(scene, path->pixel, PASS_DIFFUSE_COLOR, weight * albedo.diffuse);
        film_add_vector(scene, path->pixel, PASS_GLOSSY_COLOR, weight * albedo.glossy);
        film_add_vector(scene, path->pixel, PASS_TRANSMISSION_COLOR, weight * albedo.transmission);
    }
    if (guides) {
        film_add_guides(scene, path, point, closures, sums);
    }
}

/* As in Cycles, even a faint surface writes the first sample's passes, in case the path scatters
 * there. What the path meets next replaces them, up to a surface that is opaque enough. */
INLINE bool is_first_sample_open(const KernelScene *scene, const Path *path)
{
    return path->sample == scene->params->film.first_sample &&
           !(path->pass_state.flags & PASS_STATE_DESCRIBED);
}

/* The world writes its AOVs where no surface has. */
INLINE void passes_at_world(const KernelScene *scene, const Path *path)
{
    if (HAS(scene, FEATURE_SURFACE_PASSES) && path_is_direct_view(path) &&
        is_first_sample_open(scene, path) && !is_catcher_only_path(scene, path->ray.flags)) {
        film_write_first_sample(scene, path->pixel, 0, splat3(0), 0, 0);
    }
    if (path_needs_denoiser_guides(scene, path) && path_is_direct_view(path) &&
        film_has(scene, PASS_GUIDE_DEPTH)) {
        film_add(film_pass(scene, path->pixel, PASS_GUIDE_DEPTH) + 1, 1);
    }
    if (HAS(scene, FEATURE_SHADED_PASSES) && path_is_direct_view(path) &&
        !(path->pass_state.flags & PASS_STATE_DESCRIBED) &&
        !is_catcher_only_path(scene, path->ray.flags)) {
        const float3 direction = path->ray.direction;
        ShadePoint point =
            point_in_space(direction, direction, scene->params->world.shader, path->ray.time);
        point.ray_length = FLT_MAX;
        point_set_path(scene, path, &point);
        film_add_aovs(scene, path->pixel, &point);
    }
}

/* At a surface that only encloses a volume. */
INLINE void passes_at_boundary(const KernelScene *scene, Path *path, const ShadePoint *point)
{
    if (HAS(scene, FEATURE_SURFACE_PASSES) && path_needs_denoiser_guides(scene, path)) {
        film_add_guide_depth(scene, path, point->position);
    }
    if (HAS(scene, FEATURE_LIGHT_PASSES) && path_is_direct_view(path)) {
        path->pass_state.flags |= PASS_STATE_THROUGH_VOLUME;
    }
}

INLINE void passes_at_surface(const KernelScene *scene, Path *path, const ShadePoint *point,
                              const Closures *closures)
{
    if (!HAS(scene, FEATURE_DATA_PASSES) || is_catcher_only_path(scene, path->ray.flags)) {
        return;
    }
    /* As in Cycles, faint surfaces add their AOVs to those of the one that the passes describe. */
    if (HAS(scene, FEATURE_SHADED_PASSES) && path_is_direct_view(path) &&
        !(path->pass_state.flags & PASS_STATE_DESCRIBED)) {
        film_add_aovs(scene, path->pixel, point);
    }
    if (HAS(scene, FEATURE_HOLDOUT) && (path->ray.flags & PATH_TRANSPARENT_BACKGROUND) &&
        min3(closures->holdout) >= 1.0f) {
        return; /* As in Cycles, a whole holdout is a hole in every other pass. */
    }
    const float3 opacity = fmin(fmax(1.0f - closures->transparency, splat3(0)), splat3(1));
    const float coverage = average3(path->throughput * opacity);
    film_add_albedos(scene, path, point, closures);
    if (!HAS(scene, FEATURE_SURFACE_PASSES) || !path_is_direct_view(path)) {
        return;
    }
    if (is_first_sample_open(scene, path)) {
        film_write_first_surface(scene, path->pixel, point);
    }
    if (!(path->pass_state.flags & PASS_STATE_DESCRIBED) &&
        average3(opacity) >= scene->params->film.pass_alpha_threshold) {
        path->pass_state.flags |= PASS_STATE_DESCRIBED;
        film_add_surface(scene, path, point, closures);
    }
    if (film_has(scene, PASS_MIST)) {
        film_add_mist(scene, path->pixel, point->position, coverage);
    }
    if (HAS(scene, FEATURE_CRYPTOMATTE)) {
        film_add_cryptomatte(scene, path, point, coverage);
    }
    if (HAS(scene, FEATURE_SHADED_PASSES) && film_has(scene, PASS_OCCLUSION)) {
        film_add_occlusion(scene, path, point, closures, path->throughput * opacity);
    }
}

/* The path is about to scatter off the surface, by a BSDF of these values. */
INLINE void passes_at_scattering(const KernelScene *scene, Path *path, BsdfValue bsdf)
{
    pass_state_set_weights(scene, path, bsdf.diffuse, bsdf.glossy, bsdf.value);
    if (path_needs_denoiser_guides(scene, path)) {
        guides_at_scattering(path);
    }
}

#endif
