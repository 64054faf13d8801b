/* The first part of the surface stage: the shader, and the light that the surface gives off. */
#ifndef CLEAVE_KERNEL_INTEGRATOR_SURFACE_SHADE_H
#define CLEAVE_KERNEL_INTEGRATOR_SURFACE_SHADE_H

#include "kernel/closure/bsdf.h"
#include "kernel/integrator/emission.h"
#include "kernel/integrator/shadow_catcher.h"
#include "kernel/integrator/subsurface.h"

typedef struct Surface {
    ShadePoint point;
    Closures closures;
    bool is_boundary;              /* It only encloses a volume. */
    float transparent_probability; /* The probability that the path goes straight through. */
} Surface;

/* A holdout object hides what is behind it, wherever it is not transparent. */
INLINE void apply_holdout(const KernelScene *scene, const Path *path, Surface *surface)
{
    Closures *closures = &surface->closures;
    float3 weight = closures->holdout;
    if ((FETCH(scene, objects, surface->point.object).flags & OBJECT_HOLDOUT) &&
        !surface->is_boundary) {
        const float3 transparency = closures->transparency;
        weight = splat3(1) - transparency;
        *closures = closures_in(closures->store, 0);
        closures->transparency = transparency;
        closures->holdout = weight;
    }
    film_add_transparency(scene, path, emission_throughput(path) * weight);
}

/* Filter glossy: the less likely the path so far, the rougher its lobes, which tames caustics. */
INLINE void filter_glossy(const KernelScene *scene, const Path *path, Closures *closures)
{
    const float sharpness = scene->params->integrator.filter_glossy;
    const bool is_spared =
        HAS(scene, FEATURE_SHADOW_CAUSTICS) && (path->caustics & CAUSTICS_KEEP_SHARP);
    if (sharpness > 0.0f && path->min_pdf < fast_divide(1.0f, sharpness) && !is_spared) {
        closures_filter_glossy(scene, closures, 0.5f * safe_sqrt(1.0f - sharpness * path->min_pdf));
    }
}

/* With no closures yet. */
INLINE Surface surface_at(const KernelScene *scene, Path *path, Hit hit, LobeStore store)
{
    hit_shadow_catcher(scene, path, hit.object);
    const bool scatters = !(path->ray.flags & (PATH_EMISSION_ONLY | PATH_NO_TRANSPARENCY));
    Surface surface = {point_from_hit(scene, &path->ray, hit),
                       closures_in(store, scatters ? MAX_LOBES : 0), false, 0};
    point_set_path(scene, path, &surface.point);
    return surface;
}

INLINE void surface_run_shader(const KernelScene *scene, Surface *surface,
                               GLOBAL const float4 *node_values)
{
    GLOBAL const ShaderData *shader = &scene->shaders[surface->point.shader];
    const bool emerges = is_subsurface_path(scene, surface->point.ray_flags);
    if ((shader->flags & SHADER_HAS_SURFACE) && (!emerges || (shader->flags & SHADER_HAS_BUMP))) {
        shader_run_surface(scene, &surface->point, node_values, &surface->closures);
    } else if (!emerges) {
        surface->is_boundary = HAS(scene, FEATURE_VOLUME) && (shader->flags & SHADER_HAS_VOLUME);
    }
}

/* Gathers the surface's emission, and makes its closures ready for scattering. */
INLINE void surface_emit(const KernelScene *scene, const Path *path, Surface *surface)
{
    const uint flags = path->ray.flags;
    Closures *closures = &surface->closures;
    surface->point.region = world_region(scene, surface->point.position);
    if (is_subsurface_path(scene, flags)) {
        subsurface_exit_closures(&surface->point, closures);
        return;
    }
    if (HAS(scene, FEATURE_HOLDOUT) && (flags & PATH_TRANSPARENT_BACKGROUND)) {
        apply_holdout(scene, path, surface);
    }
    integrate_surface_emission(scene, path, &surface->point, closures->emission);
    filter_glossy(scene, path, closures);
    if (HAS(scene, FEATURE_TRANSPARENT) && !(flags & PATH_NO_TRANSPARENCY)) {
        const float clear = fabs(average3(closures->transparency));
        surface->transparent_probability =
            clear > WEIGHT_CUTOFF ? clear / (clear + closures_sample_weight(closures)) : 0.0f;
    }
}

/* Runs the shader and gathers its emission. `node_values` is as for shader_run_surface, and
 * `lobes` has room for MAX_LOBES. */
INLINE Surface surface_shade(const KernelScene *scene, Path *path, Hit hit,
                             GLOBAL const float4 *node_values, Lobe *lobes)
{
    const LobeStore store = {lobes};
    Surface surface = surface_at(scene, path, hit, store);
    surface_run_shader(scene, &surface, node_values);
    surface_emit(scene, path, &surface);
    return surface;
}

#endif
