/* The stage of a path that has hit a surface, in three parts: surface_shade, then surface_light
 * for a shadow ray, then surface_leave. They are apart so that the split kernel can store the
 * shadow ray, and free its registers, before the path goes on. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SURFACE_H
#define CLEAVE_KERNEL_INTEGRATOR_SURFACE_H

#include "kernel/closure/bsdf.h"
#include "kernel/integrator/bounce.h"
#include "kernel/integrator/direct.h"
#include "kernel/integrator/passes.h"
#include "kernel/integrator/subsurface.h"

typedef struct Surface {
    ShadePoint point;
    Closures closures;
    bool is_boundary; /* It only encloses a volume. */
    float passing;    /* The probability that the path goes straight through. */
} Surface;

/* A holdout object hides what is behind it, wherever it is not transparent. */
INLINE void hold_out(const KernelScene *scene, const Path *path, Surface *surface)
{
    Closures *closures = &surface->closures;
    float3 weight = closures->holdout;
    if (scene->objects[surface->point.object].flags & OBJECT_HOLDOUT) {
        const float3 transparency = closures->transparency;
        weight = splat3(1) - transparency;
        *closures = closures_empty(closures->lobes, 0);
        closures->transparency = transparency;
        surface->is_boundary = false;
    }
    film_add_transparency(scene, path, path_gathering(path) * weight);
}

/* Filter glossy: the less likely the path so far, the rougher its lobes, which tames caustics. */
INLINE void filter_glossy(const KernelScene *scene, const Path *path, Closures *closures)
{
    const float sharpness = scene->params->integrator.filter_glossy;
    if (sharpness > 0.0f && path->least_pdf < fast_divide(1.0f, sharpness)) {
        closures_blur(scene, closures, 0.5f * safe_sqrt(1.0f - sharpness * path->least_pdf));
    }
}

/* Runs the shader and gathers its emission. `lobes` has room for MAX_LOBES. */
INLINE Surface surface_shade(const KernelScene *scene, const Path *path, Hit hit, Lobe *lobes)
{
    const uint flags = path->ray.flags;
    Surface surface = {
        point_from_hit(scene, &path->ray, hit),
        closures_empty(lobes, flags & (PATH_ENDING | PATH_NO_TRANSPARENCY) ? 0 : MAX_LOBES), false,
        0};
    path_reaches(scene, path, &surface.point);
    GLOBAL const ShaderData *shader = &scene->shaders[surface.point.shader];
    const bool emerges = is_under_surface(scene, flags);
    if ((shader->flags & SHADER_HAS_SURFACE) && (!emerges || (shader->flags & SHADER_HAS_BUMP))) {
        shader_run(scene, &surface.point, shader->surface, RUN_SURFACE, &surface.closures);
    } else if (!emerges) {
        surface.is_boundary = HAS(scene, FEATURE_VOLUME) && (shader->flags & SHADER_HAS_VOLUME);
    }
    if (emerges) {
        subsurface_emerge(&surface.point, &surface.closures);
        return surface;
    }
    if (HAS(scene, FEATURE_HOLDOUT) && (flags & PATH_SEES_FILM)) {
        hold_out(scene, path, &surface);
    }
    gather_surface(scene, path, &surface.point, surface.closures.emission);
    filter_glossy(scene, path, &surface.closures);
    surface.point.region = world_region(scene, surface.point.position);
    if (HAS(scene, FEATURE_TRANSPARENT) && !(flags & PATH_NO_TRANSPARENCY)) {
        const float clear = fabs(average3(surface.closures.transparency));
        surface.passing = clear > WEIGHT_CUTOFF
                              ? clear / (clear + closures_sample_weight(&surface.closures))
                              : 0.0f;
    }
    return surface;
}

/* The part of a BSDF that sees a light whose visibility is `seen_by`. */
INLINE BsdfValue visible_part(BsdfValue bsdf, uint seen_by)
{
    const uint all = RAY_DIFFUSE | RAY_GLOSSY | RAY_TRANSMIT;
    if ((seen_by & all) != all) {
        const float3 transmitted = bsdf.value - bsdf.diffuse - bsdf.glossy;
        bsdf.diffuse *= seen_by & RAY_DIFFUSE ? 1.0f : 0.0f;
        bsdf.glossy *= seen_by & RAY_GLOSSY ? 1.0f : 0.0f;
        bsdf.value =
            bsdf.diffuse + bsdf.glossy + transmitted * (seen_by & RAY_TRANSMIT ? 1.0f : 0.0f);
    }
    return bsdf;
}

/* Additive ambient light, on diffuse lobes, wherever nothing is near. */
INLINE bool surface_ambient(const KernelScene *scene, const Path *path, const Surface *surface,
                            float2 random, Path *shadow)
{
    const ShadePoint *point = &surface->point;
    float3 albedo = splat3(0);
    for (uint i = 0; i < surface->closures.count; i++) {
        const Lobe *lobe = &surface->closures.lobes[i];
        albedo += LOAD3(lobe->weight) * (lobe->kind & LOBE_DIFFUSE ? 1.0f : 0.0f);
    }
    CONSTANT const IntegratorParams *integrator = &scene->params->integrator;
    *shadow =
        shadow_from(scene, path, point,
                    frame_to_world(frame_around(point->normal), warp_cosine_hemisphere(random)),
                    integrator->ao_distance,
                    path->throughput * albedo * (2.0f * integrator->ao_additive_factor));
    route_by_lobes(scene, shadow, albedo, splat3(0), albedo);
    return !is_zero3(albedo);
}

/* Samples a light; true if that gave a shadow ray. */
INLINE bool surface_light(const KernelScene *scene, const Path *path, const Surface *surface,
                          Path *shadow)
{
    if (!closures_can_evaluate(&surface->closures)) {
        return false;
    }
    const float4 random = path_random(scene, path, SET_LIGHT);
    /* A path has one shadow ray, so ambient light and the lights take turns. */
    const bool shared =
        HAS(scene, FEATURE_FAST_GI) && scene->params->integrator.ao_additive_factor != 0.0f;
    if (shared && random.w < 0.5f) {
        return surface_ambient(scene, path, surface, random.xy, shadow);
    }
    const Illumination lit = sample_illumination(scene, path, &surface->point,
                                                 closures_transmit(&surface->closures), random.xyz);
    if (!(lit.sample.pdf > 0.0f)) {
        return false;
    }
    const BsdfValue bsdf =
        bsdf_evaluate(scene, &surface->point, &surface->closures, lit.sample.direction);
    const float share =
        sample_share(scene, lit, bsdf.pdf * (1.0f - surface->passing)) * (shared ? 2.0f : 1.0f);
    const BsdfValue seen = visible_part(bsdf, scene->lights[lit.light].flags);
    const float3 weight = path->throughput * seen.value * share;
    if (is_zero3(weight * lit.sample.radiance)) {
        return false;
    }
    *shadow = shadow_to_light(scene, path, &surface->point, lit, weight);
    route_by_lobes(scene, shadow, seen.diffuse, seen.glossy, seen.value);
    return true;
}

/* The flags of a sampled ray. A transparent film can show through smooth glass. */
INLINE uint scattering_event(const KernelScene *scene, const Path *path, const Surface *surface,
                             BsdfSample sample)
{
    const bool through_glass =
        (sample.ray_flags & (RAY_TRANSMIT | RAY_GLOSSY)) == (RAY_TRANSMIT | RAY_GLOSSY) &&
        sample.roughness <= scene->params->world.transparent_roughness;
    return sample.ray_flags | (closures_transmit(&surface->closures) ? PATH_LIT_BEHIND : 0) |
           (through_glass ? path->ray.flags & PATH_SEES_FILM : 0);
}

/* A ray portal counts as a transparent surface, but no light sample could have come this way. */
INLINE bool path_teleport(const KernelScene *scene, Path *path, const ShadePoint *point,
                          RayPortal portal)
{
    const uint flags = path->ray.flags | PATH_SKIP_MIS;
    const float3 position = LOAD3(portal.position);
    const float3 direction = LOAD3(portal.direction);
    path->ray = length_squared(position - point->position) > 1e-9f
                    ? ray_from(position, direction, RAY_UNLIMITED, flags, point->time)
                    : ray_leaving(point, direction, flags);
    path->width = point->footprint;
    path->volumes = volumes_after(scene, path->volumes, point);
    path->bounces.portal++;
    count_transparency(scene, path);
    return ++path->step < STEP_LIMIT;
}

/* Gives the path its next ray; false if it is over. */
INLINE bool surface_leave(const KernelScene *scene, Path *path, const Surface *surface, Hit hit)
{
    const ShadePoint *point = &surface->point;
    if (surface->is_boundary) {
        return path_cross(scene, path, point, hit);
    }
    passes_at_surface(scene, path, point, &surface->closures);
    if (!surface->closures.count && surface->passing == 0.0f) {
        return false;
    }
    const float4 random = path_random(scene, path, SET_SCATTER);
    float choice = random.z;
    if (surface->passing > 0.0f &&
        !choose_second(surface->passing, 1.0f - surface->passing, &choice)) {
        path->throughput *= surface->closures.transparency / surface->passing;
        count_transparency(scene, path);
        return path_cross(scene, path, point, hit);
    }
    const BsdfSample sample =
        bsdf_sample(scene, point, &surface->closures, vec3(random.x, random.y, choice));
    passes_at_scattering(scene, path, &surface->closures, sample.bsdf);
    const float pdf = sample.bsdf.pdf * (1.0f - surface->passing);
    if (!(pdf > 0.0f)) {
        return false;
    }
    path->throughput *= sample.bsdf.value * fast_divide(1.0f, pdf);
    if (sample.transport) {
        const Lobe *lobe = &surface->closures.lobes[sample.lobe];
        if (LOBE_IS(scene, lobe->kind, FEATURE_RAY_PORTAL, LOBE_RAY_PORTAL)) {
            return path_teleport(scene, path, point, lobe->as.portal);
        }
        return subsurface_enter(path, point, lobe, random.xyw);
    }
    return path_scatter(scene, path, point, sample.direction,
                        scattering_event(scene, path, surface, sample), pdf, random.w);
}

#endif
