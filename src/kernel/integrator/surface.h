/* The stage of a path that has hit a surface, in three parts: surface_shade, then
 * surface_direct_light for a shadow ray, then surface_scatter. They are apart so that the split
 * kernel can store the shadow ray, and free its registers, before the path goes on. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SURFACE_H
#define CLEAVE_KERNEL_INTEGRATOR_SURFACE_H

#include "kernel/integrator/bounce.h"
#include "kernel/integrator/passes.h"
#include "kernel/integrator/surface_light.h"

/* The flags of a sampled ray. A transparent film can show through smooth glass. */
INLINE uint scattering_event(const KernelScene *scene, const Path *path, const Surface *surface,
                             BsdfSample sample)
{
    const bool through_glass =
        (sample.ray_flags & (RAY_TRANSMIT | RAY_GLOSSY)) == (RAY_TRANSMIT | RAY_GLOSSY) &&
        sample.roughness <= scene->params->world.transparent_roughness;
    return sample.ray_flags | (is_lit_from_every_side(scene, surface) ? PATH_MIS_TWO_SIDED : 0) |
           (through_glass ? path->ray.flags & PATH_TRANSPARENT_BACKGROUND : 0);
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
                    : spawn_ray(point, direction, flags);
    path->width = point->footprint;
    path->volumes = volume_stack_cross(scene, path->volumes, point);
    path->bounces.portal++;
    count_transparency(scene, path);
    return ++path->step < STEP_LIMIT;
}

/* Gives the path its next ray; false if it is over. */
INLINE bool surface_scatter(const KernelScene *scene, Path *path, const Surface *surface, Hit hit)
{
    const ShadePoint *point = &surface->point;
    if (surface->is_boundary) {
        passes_at_boundary(scene, path, point);
        return path_pass_through(scene, path, point, hit);
    }
    passes_at_surface(scene, path, point, &surface->closures);
    if (!surface->closures.count && surface->transparent_probability == 0.0f) {
        return false;
    }
    const float4 random = path_random(scene, path, SET_SCATTER);
    float choice = random.z;
    if (surface->transparent_probability > 0.0f &&
        !choose_second(surface->transparent_probability, 1.0f - surface->transparent_probability,
                       &choice)) {
        path->throughput *= surface->closures.transparency / surface->transparent_probability;
        count_transparency(scene, path);
        return path_pass_through(scene, path, point, hit);
    }
    const BsdfSample sample =
        bsdf_sample(scene, point, &surface->closures, vec3(random.x, random.y, choice));
    passes_at_scattering(scene, path, sample.bsdf);
    const float pdf = sample.bsdf.pdf * (1.0f - surface->transparent_probability);
    if (!(pdf > 0.0f)) {
        return false;
    }
    path->throughput *= sample.bsdf.value * fast_divide(1.0f, pdf);
    if (sample.transport) {
        const Lobe *lobe = lobe_at(&surface->closures.store, sample.lobe);
        if (LOBE_IS(scene, lobe->kind, FEATURE_RAY_PORTAL, LOBE_RAY_PORTAL)) {
            return path_teleport(scene, path, point, lobe->as.portal);
        }
        return subsurface_enter(path, point, lobe, random.xyw);
    }
    const bool goes_on =
        path_scatter(scene, path, point, sample.direction,
                     scattering_event(scene, path, surface, sample), pdf, random.w);
    path_note_candidates(scene, path, surface, sample.bsdf.pdf);
    return goes_on;
}

#endif
