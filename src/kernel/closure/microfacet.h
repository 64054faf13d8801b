/* Reflection and refraction by GGX and Beckmann facets.
 * Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces". */
#ifndef CLEAVE_KERNEL_CLOSURE_MICROFACET_H
#define CLEAVE_KERNEL_CLOSURE_MICROFACET_H

#include "kernel/closure/distributions.h"
#include "kernel/closure/thin_film.h"

/* Clears the flags of features that the scene lacks, so that their code is left out. */
INLINE uint facet_kind(const KernelScene *scene, uint kind)
{
    const uint absent = (HAS(scene, FEATURE_REFRACTION) ? 0 : LOBE_REFRACTS) |
                        (HAS(scene, FEATURE_ANISOTROPY) ? 0 : LOBE_ANISOTROPIC) |
                        (HAS(scene, FEATURE_CONDUCTOR) ? 0 : LOBE_CONDUCTOR) |
                        (HAS(scene, FEATURE_THIN_FILM) ? 0 : LOBE_THIN_FILM);
    return kind & ~absent;
}

INLINE bool is_beckmann(const KernelScene *scene, uint kind)
{
    return HAS(scene, FEATURE_BECKMANN) && lobe_type(kind) == LOBE_BECKMANN;
}

INLINE float2 facet_alpha(uint kind, const Facets *facets)
{
    return vec2(facets->alpha_x, kind & LOBE_ANISOTROPIC ? facets->alpha_y : facets->alpha_x);
}

INLINE float facet_roughness(uint kind, const Facets *facets)
{
    const float2 alpha = facet_alpha(kind, facets);
    return fast_sqrt(kind & LOBE_ANISOTROPIC ? fast_sqrt(alpha.x * alpha.y) : alpha.x);
}

INLINE Frame facet_frame(uint kind, const Lobe *lobe)
{
    if (kind & LOBE_ANISOTROPIC) {
        return frame_with_tangent(LOAD3(lobe->normal), LOAD3(lobe->as.facets.tangent));
    }
    return frame_around(LOAD3(lobe->normal));
}

/* The squared length of the part of `v` along the surface, with each axis scaled. */
INLINE float facet_across(uint kind, const Lobe *lobe, float3 v, float2 scale)
{
    if (kind & LOBE_ANISOTROPIC) {
        const float2 scaled = frame_to_local(facet_frame(kind, lobe), v).xy * scale;
        return dot(scaled, scaled);
    }
    /* Not 1 - cosine^2, which has no digits left in a narrow lobe. */
    const float3 normal = LOAD3(lobe->normal);
    return length_squared(v - normal * dot(v, normal)) * square(scale.x);
}

/* What becomes of the light that meets a facet. */
typedef struct Split {
    float3 reflected, refracted;
} Split;

INLINE Split facet_split_of(uint kind, const Facets *facets, float3 reflectance)
{
    Split split = {reflectance, splat3(0)};
    if (kind & LOBE_REFRACTS) {
        split.reflected *= kind & LOBE_REFLECTS ? 1.0f : 0.0f;
        split.refracted = positive3(1.0f - reflectance) * LOAD3(facets->tint);
    }
    return split;
}

REPEATED Split facet_split(const KernelScene *scene, uint kind, const Facets *facets, float cosine)
{
    float3 reflectance = splat3(1);
    if (kind & LOBE_THIN_FILM) {
        reflectance = fresnel_film(scene_tables(scene), kind, facets, cosine);
    } else if (kind & LOBE_DIELECTRIC) {
        const float rise = dielectric_rise(fresnel_dielectric(cosine, facets->eta), facets->eta);
        reflectance = towards_white(LOAD3(facets->f0), rise);
    } else if (kind & LOBE_F82) {
        reflectance = fresnel_f82(cosine, LOAD3(facets->f0), LOAD3(facets->tint));
    } else if (kind & LOBE_CONDUCTOR) {
        reflectance = fresnel_conductor(cosine, LOAD3(facets->f0), LOAD3(facets->tint));
    } else if (kind & LOBE_REFRACTS) {
        reflectance = splat3(0);
    }
    Split split = facet_split_of(kind, facets, reflectance);
    if ((kind & LOBE_REFRACTS) && refracted_term(cosine, facets->eta) <= 0.0f) {
        split.refracted = splat3(0);
    }
    return split;
}

INLINE float refraction_chance(uint kind, Split split)
{
    const float refracted = sum3(split.refracted);
    return (kind & LOBE_REFRACTS) && refracted > 0.0f
               ? fast_divide(refracted, refracted + sum3(split.reflected))
               : 0.0f;
}

/* An estimate of the lobe's albedo without its weight, for choosing lobes, layers and passes. */
INLINE Split facet_albedo(const KernelScene *scene, uint kind, const Facets *facets, float cosine)
{
    if (!(kind & (LOBE_DIELECTRIC | LOBE_F82)) || (kind & LOBE_THIN_FILM)) {
        return facet_split(scene, kind, facets, cosine);
    }
    const Tables tables = scene_tables(scene);
    const float roughness = facet_roughness(kind, facets);
    const float rise =
        kind & LOBE_F82
            ? table_2d(tables + TABLE_SCHLICK, COARSE_GRID, roughness, cosine)
            : table_3d(tables + TABLE_DIELECTRIC, roughness, cosine, index_axis(facets->eta));
    return facet_split_of(kind, facets, towards_white(LOAD3(facets->f0), rise));
}

/* Between equal indices a ray goes straight on, however rough the boundary. */
INLINE bool bends_light(float eta)
{
    return fabs(eta - 1.0f) >= 1e-4f;
}

INLINE float facet_bound(const KernelScene *scene, uint kind, float2 alpha, float cosine)
{
    return (kind & LOBE_REFRACTS) || is_beckmann(scene, kind) ? 1.0f
                                                              : ggx_reflection_bound(alpha, cosine);
}

/* As in Cycles, refraction also has a small value in directions that only a facet's back could
 * send light to. No sample goes there, but sampled lights do. */
INLINE LobeValue microfacet_evaluate(const KernelScene *scene, uint kind, const Lobe *lobe,
                                     float3 view, float3 direction)
{
    const Facets *facets = &lobe->as.facets;
    const float3 normal = LOAD3(lobe->normal);
    const float cos_view = dot(normal, view);
    const float height = dot(normal, direction);
    const bool refracts = (kind & LOBE_REFRACTS) && height < 0.0f;
    const bool reflects = (kind & LOBE_REFLECTS) && height > 0.0f;
    if (cos_view <= 0.0f || !(reflects || (refracts && bends_light(facets->eta)))) {
        return no_lobe_value();
    }
    const float eta = refracts ? facets->eta : 1.0f;
    const float3 sum = view + direction * eta;
    const float shrink = fast_rsqrt(fmax(length_squared(sum), 1e-24f));
    const float3 facet = sum * shrink;
    const float cos_facet = fabs(dot(facet, view));
    const float jacobian =
        refracts ? square(eta * shrink) * cos_facet * fabs(dot(facet, direction)) : 0.25f;

    const float2 alpha = facet_alpha(kind, facets);
    const float2 inverse = vec2(fast_divide(1.0f, alpha.x), fast_divide(1.0f, alpha.y));
    const float slope = facet_across(kind, lobe, facet, inverse);
    const float view_spread = facet_across(kind, lobe, view, alpha);
    const float light_spread = facet_across(kind, lobe, direction, alpha);
    const float cos_light = fabs(height);
    const bool beckmann = is_beckmann(scene, kind);
    const float density = 2.0f * jacobian *
                          (beckmann ? beckmann_density(alpha, slope, dot(facet, normal))
                                    : ggx_density(alpha, slope, dot(facet, normal)));
    const float view_extent =
        beckmann ? beckmann_extent(view_spread, cos_view) : ggx_extent(view_spread, cos_view);
    const float light_extent =
        beckmann ? beckmann_extent(light_spread, cos_light) : ggx_extent(light_spread, cos_light);

    const Split split = facet_split(scene, kind, facets, cos_facet);
    const float chance = refraction_chance(kind, split);
    const float value =
        fast_divide(density * cos_light, view_extent * cos_light + light_extent * cos_view);
    const float pdf =
        fast_divide(density, view_extent + cos_view * facet_bound(scene, kind, alpha, cos_view));
    return refracts ? lobe_value(split.refracted * value, pdf * chance)
                    : lobe_value(split.reflected * value, pdf * (1.0f - chance));
}

/* `frame` is the lobe's; `random.z` chooses between reflection and refraction. */
INLINE LobeSample microfacet_sample(const KernelScene *scene, uint kind, const Lobe *lobe,
                                    Frame frame, float3 view, float3 random)
{
    const Facets *facets = &lobe->as.facets;
    const float3 in_frame = frame_to_local(frame, view);
    if (in_frame.z <= 0.0f) {
        return lobe_sample_towards(view, 0);
    }
    bool sharp = !(kind & LOBE_BROAD);
    float3 facet = frame.z;
    if (!sharp) {
        const float2 alpha = facet_alpha(kind, facets);
        const float bound = facet_bound(scene, kind, alpha, in_frame.z);
        facet = frame_to_world(frame, is_beckmann(scene, kind)
                                          ? beckmann_sample_visible(alpha, in_frame, random.xy)
                                          : ggx_sample_visible(alpha, in_frame, bound, random.xy));
    }
    LobeSample sample = lobe_sample_towards(mirror(view, facet), RAY_GLOSSY | RAY_REFLECT);
    bool refracts = false;
    if (sharp || (kind & LOBE_REFRACTS)) {
        const Split split = facet_split(scene, kind, facets, dot(view, facet));
        const float chance = refraction_chance(kind, split);
        refracts = (kind & LOBE_REFRACTS) && random.z < chance;
        sample.own = lobe_value(split.reflected, 1.0f - chance);
        if (refracts) {
            sample.direction = refract(view, facet, facets->eta);
            sample.ray_flags = RAY_GLOSSY | RAY_TRANSMIT;
            sample.own = lobe_value(split.refracted, chance);
            sharp = sharp || !bends_light(facets->eta);
        }
    }
    sample.ray_flags |= sharp ? RAY_SINGULAR : 0;
    if ((dot(sample.direction, frame.z) < 0.0f) != refracts ||
        !(refracts || (kind & LOBE_REFLECTS))) {
        sample.ray_flags = 0;
    }
    return sample;
}

#endif
