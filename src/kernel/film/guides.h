/* The denoiser's guides. A sharp lobe shows the denoiser what it reflects, and a rough one itself;
 * so a surface writes one part of the guides, and leaves the rest to what the path meets next. The
 * ramps between the two are those of Cycles 5.2. */
#ifndef CLEAVE_KERNEL_FILM_GUIDES_H
#define CLEAVE_KERNEL_FILM_GUIDES_H

#include "kernel/closure/pass_values.h"
#include "kernel/film/data_passes.h"

#define GUIDE_ROUGH_ALPHA 0.15f /* A lobe counts as wholly rough from here, */
#define GUIDE_ROUGH_SHARE 0.5f  /* and a surface from this share of its albedo. */

/* Sums over the lobes. The last three are weighted by each lobe's mean albedo. */
typedef struct GuideSums {
    float3 diffuse, specular;
    float weight;
    float3 normal;
    float roughness, rough;
} GuideSums;

INLINE float guide_ramp(float x)
{
    x = saturate(x);
    return x * x * (3.0f - 2.0f * x);
}

INLINE void guide_sums_add(const KernelScene *scene, const Lobe *lobe, PassAlbedo parts,
                           GuideSums *sums)
{
    const float3 albedo = parts.diffuse + parts.glossy + parts.transmission;
    const float weight = average3(albedo);
    const bool is_diffuse = lobe->kind & LOBE_DIFFUSE;
    const float alpha = is_diffuse                    ? 1.0f
                        : lobe->kind & LOBE_NON_DELTA ? lobe_alpha(scene, lobe)
                                                      : 0.0f;
    const float rough = guide_ramp(alpha * (1.0f / GUIDE_ROUGH_ALPHA));
    const float diffuse = scene->params->integrator.guides_by_lobe_type ? (float)is_diffuse : rough;
    sums->diffuse += albedo * diffuse;
    sums->specular += albedo * (1.0f - diffuse);
    sums->weight += weight;
    sums->normal += LOAD3(lobe->normal) * weight;
    sums->roughness += fast_sqrt(alpha) * weight;
    sums->rough += rough * weight;
}

/* Adds the length of the path's last ray: all of it, or its part along the camera's axis. */
INLINE void film_add_guide_depth(const KernelScene *scene, const Path *path, float3 end)
{
    if (!film_has(scene, PASS_GUIDE_DEPTH)) {
        return;
    }
    const float3 start = path->ray.origin + path->ray.direction * path->ray.t_min;
    const float depth = scene->params->integrator.guides_at_first_surface
                            ? world_to_camera(scene, end).z - world_to_camera(scene, start).z
                            : length(end - start);
    const float term = depth * average3(path->throughput) * path_guide_share(path);
    film_add(film_pass(scene, path->pixel, PASS_GUIDE_DEPTH), is_finite(term) ? term : 0.0f);
}

/* Also notes what part of the guides is left if the path scatters here. The normal is in the
 * camera's space. */
INLINE void film_add_guides(const KernelScene *scene, Path *path, const ShadePoint *point,
                            const Closures *closures, GuideSums sums)
{
    const float3 weight = path->throughput * path_guide_share(path);
    const float mean = average3(weight);
    if (HAS(scene, FEATURE_SURFACE_PASSES)) {
        film_add_guide_depth(scene, path, point->position);
    }
    const float per_weight = safe_divide(1.0f, sums.weight);
    const float own = scene->params->integrator.guides_at_first_surface
                          ? 1.0f
                          : guide_ramp(sums.rough * per_weight * (1.0f / GUIDE_ROUGH_SHARE));
    const float covering = safe_divide(mean, sums.weight + average3(closures->transparency));
    const float3 normal =
        affine_direction(LOAD_AFFINE(scene->params->camera.to_camera), sums.normal) *
        (own * covering);
    film_add_vector(scene, path->pixel, PASS_GUIDE_ALBEDO, weight * sums.diffuse * own);
    film_add_vector(scene, path->pixel, PASS_GUIDE_NORMAL, normal);
    if (HAS(scene, FEATURE_SURFACE_PASSES) && path_is_direct_view(path)) {
        film_add_vector(scene, path->pixel, PASS_GUIDE_SPECULAR, weight * sums.specular);
        if (film_has(scene, PASS_GUIDE_ROUGHNESS)) {
            film_add(film_pass(scene, path->pixel, PASS_GUIDE_ROUGHNESS),
                     saturate(sums.roughness * covering));
        }
    }
    const float left = saturate(average3(sums.specular) * per_weight * (1.0f - own));
    path->pass_state.flags =
        (path->pass_state.flags & ~(uint)(GUIDE_SHARE_ONE << GUIDE_LEFT_SHIFT)) |
        (uint)(left * GUIDE_SHARE_ONE + 0.5f) << GUIDE_LEFT_SHIFT;
}

INLINE void guides_at_scattering(Path *path)
{
    const uint flags = path->pass_state.flags;
    const uint share =
        (uint)(path_guide_share(path) * (float)(flags >> GUIDE_LEFT_SHIFT & GUIDE_SHARE_ONE) +
               0.5f);
    path->pass_state.flags = (flags & ((1U << GUIDE_LEFT_SHIFT) - 1)) | (GUIDE_SHARE_ONE - share)
                                                                            << GUIDE_SPENT_SHIFT;
}

#endif
