/* Reflection and refraction by GGX and Beckmann microfacets.
 * Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces". */
#ifndef CLEAVE_KERNEL_CLOSURE_MICROFACET_H
#define CLEAVE_KERNEL_CLOSURE_MICROFACET_H

#include "kernel/closure/ndf.h"
#include "kernel/closure/thin_film.h"

/* Clears the flags of features that the scene lacks, so that their code is left out. */
INLINE uint enabled_lobe_kind(const KernelScene *scene, uint kind)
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

INLINE float2 microfacet_alpha(uint kind, const Microfacet *microfacet)
{
    return vec2(microfacet->alpha_x,
                kind & LOBE_ANISOTROPIC ? microfacet->alpha_y : microfacet->alpha_x);
}

INLINE float microfacet_roughness(uint kind, const Microfacet *microfacet)
{
    const float2 alpha = microfacet_alpha(kind, microfacet);
    return fast_sqrt(kind & LOBE_ANISOTROPIC ? fast_sqrt(alpha.x * alpha.y) : alpha.x);
}

INLINE Frame lobe_frame(uint kind, const Lobe *lobe)
{
    if (kind & LOBE_ANISOTROPIC) {
        return frame_with_tangent(LOAD3(lobe->normal), LOAD3(lobe->as.microfacet.tangent));
    }
    return frame_around(LOAD3(lobe->normal));
}

/* The squared length of the part of `v` along the surface, with each axis scaled. */
INLINE float tangential_length_squared(uint kind, const Lobe *lobe, float3 v, float2 scale)
{
    if (kind & LOBE_ANISOTROPIC) {
        const float2 scaled = frame_to_local(lobe_frame(kind, lobe), v).xy * scale;
        return dot(scaled, scaled);
    }
    /* Not 1 - cosine^2, which has no digits left in a narrow lobe. */
    const float3 normal = LOAD3(lobe->normal);
    return length_squared(v - normal * dot(v, normal)) * square(scale.x);
}

/* What becomes of the light that meets a microfacet. */
typedef struct FresnelWeights {
    float3 reflected, refracted;
} FresnelWeights;

INLINE FresnelWeights fresnel_weights_of(uint kind, const Microfacet *microfacet,
                                         float3 reflectance)
{
    FresnelWeights fresnel = {reflectance, splat3(0)};
    if (kind & LOBE_REFRACTS) {
        fresnel.reflected *= kind & LOBE_REFLECTS ? 1.0f : 0.0f;
        fresnel.refracted = nonnegative3(1.0f - reflectance) * LOAD3(microfacet->tint);
    }
    return fresnel;
}

MAYBE_INLINE FresnelWeights microfacet_fresnel(const KernelScene *scene, uint kind,
                                               const Microfacet *microfacet, float cosine)
{
    float3 reflectance = splat3(1);
    if (HAS(scene, FEATURE_THIN_FILM) && (kind & LOBE_THIN_FILM)) {
        reflectance = fresnel_film(scene_tables(scene), kind, microfacet, cosine);
    } else if (kind & LOBE_DIELECTRIC) {
        const float rise =
            fresnel_dielectric_blend(fresnel_dielectric(cosine, microfacet->eta), microfacet->eta);
        reflectance = mix_to_white(LOAD3(microfacet->f0), rise);
    } else if (kind & LOBE_F82) {
        reflectance = fresnel_f82(cosine, LOAD3(microfacet->f0), LOAD3(microfacet->tint));
    } else if (kind & LOBE_CONDUCTOR) {
        reflectance = fresnel_conductor(cosine, LOAD3(microfacet->f0), LOAD3(microfacet->tint));
    } else if (kind & LOBE_REFRACTS) {
        reflectance = splat3(0);
    }
    FresnelWeights fresnel = fresnel_weights_of(kind, microfacet, reflectance);
    if ((kind & LOBE_REFRACTS) && eta_cos_refracted(cosine, microfacet->eta) <= 0.0f) {
        fresnel.refracted = splat3(0);
    }
    return fresnel;
}

INLINE float refraction_probability(uint kind, FresnelWeights fresnel)
{
    const float refracted = sum3(fresnel.refracted);
    return (kind & LOBE_REFRACTS) && refracted > 0.0f
               ? fast_divide(refracted, refracted + sum3(fresnel.reflected))
               : 0.0f;
}

/* An estimate of the lobe's albedo without its weight, for choosing lobes, layers and passes. */
INLINE FresnelWeights microfacet_albedo(const KernelScene *scene, uint kind,
                                        const Microfacet *microfacet, float cosine)
{
    if (!(kind & (LOBE_DIELECTRIC | LOBE_F82)) || (kind & LOBE_THIN_FILM)) {
        return microfacet_fresnel(scene, kind, microfacet, cosine);
    }
    const AlbedoTables tables = scene_tables(scene);
    const float roughness = microfacet_roughness(kind, microfacet);
    const float rise = kind & LOBE_F82
                           ? table_2d(tables + TABLE_SCHLICK, COARSE_GRID, roughness, cosine)
                           : table_3d(tables + TABLE_DIELECTRIC, roughness, cosine,
                                      ior_table_axis(microfacet->eta));
    return fresnel_weights_of(kind, microfacet, mix_to_white(LOAD3(microfacet->f0), rise));
}

/* Between equal indices a ray goes straight on, however rough the boundary. */
INLINE bool bends_light(float eta)
{
    return fabs(eta - 1.0f) >= 1e-4f;
}

INLINE float vndf_bound(const KernelScene *scene, uint kind, float2 alpha, float cosine)
{
    return (kind & LOBE_REFRACTS) || is_beckmann(scene, kind) ? 1.0f
                                                              : ggx_reflection_bound(alpha, cosine);
}

/* As in Cycles, refraction also has a small value in directions that only a microfacet's back could
 * send light to. No sample goes there, but sampled lights do. */
INLINE LobeValue microfacet_evaluate(const KernelScene *scene, uint kind, const Lobe *lobe,
                                     float3 wo, float3 wi)
{
    const Microfacet *microfacet = &lobe->as.microfacet;
    const float3 normal = LOAD3(lobe->normal);
    const float cos_o = dot(normal, wo);
    const float height = dot(normal, wi);
    const bool refracts = (kind & LOBE_REFRACTS) && height < 0.0f;
    const bool reflects = (kind & LOBE_REFLECTS) && height > 0.0f;
    if (cos_o <= 0.0f || !(reflects || refracts)) {
        return no_lobe_value();
    }
    const float eta = refracts ? microfacet->eta : 1.0f;
    const float3 sum = wo + wi * eta;
    if (refracts && length_squared(sum) < 1e-12f) { /* Unbent, so any microfacet would do. */
        return no_lobe_value();
    }
    const float shrink = fast_rsqrt(fmax(length_squared(sum), 1e-24f));
    const float3 wm = sum * shrink;
    const float cos_om = fabs(dot(wm, wo));
    const float jacobian = refracts ? square(eta * shrink) * cos_om * fabs(dot(wm, wi)) : 0.25f;

    const float2 alpha = microfacet_alpha(kind, microfacet);
    const float2 inverse = vec2(fast_divide(1.0f, alpha.x), fast_divide(1.0f, alpha.y));
    const float slope = tangential_length_squared(kind, lobe, wm, inverse);
    const float spread_o = tangential_length_squared(kind, lobe, wo, alpha);
    const float spread_i = tangential_length_squared(kind, lobe, wi, alpha);
    const float cos_i = fabs(height);
    const bool beckmann = is_beckmann(scene, kind);
    const float density = 2.0f * jacobian *
                          (beckmann ? beckmann_ndf(alpha, slope, dot(wm, normal))
                                    : ggx_ndf(alpha, slope, dot(wm, normal)));
    const float smith_o =
        beckmann ? beckmann_smith_term(spread_o, cos_o) : ggx_smith_term(spread_o, cos_o);
    const float smith_i =
        beckmann ? beckmann_smith_term(spread_i, cos_i) : ggx_smith_term(spread_i, cos_i);

    const FresnelWeights fresnel = microfacet_fresnel(scene, kind, microfacet, cos_om);
    const float probability = refraction_probability(kind, fresnel);
    const float value = fast_divide(density * cos_i, smith_o * cos_i + smith_i * cos_o);
    const float pdf = fast_divide(density, smith_o + cos_o * vndf_bound(scene, kind, alpha, cos_o));
    return refracts ? lobe_value(fresnel.refracted * value, pdf * probability)
                    : lobe_value(fresnel.reflected * value, pdf * (1.0f - probability));
}

/* `frame` is the lobe's; `random.z` chooses between reflection and refraction. */
INLINE LobeSample microfacet_sample(const KernelScene *scene, uint kind, const Lobe *lobe,
                                    Frame frame, float3 wo, float3 random)
{
    const Microfacet *microfacet = &lobe->as.microfacet;
    const float3 in_frame = frame_to_local(frame, wo);
    if (in_frame.z <= 0.0f) {
        return lobe_sample_towards(wo, 0);
    }
    bool delta = !(kind & LOBE_NON_DELTA);
    float3 wm = frame.z;
    if (!delta) {
        const float2 alpha = microfacet_alpha(kind, microfacet);
        const float bound = vndf_bound(scene, kind, alpha, in_frame.z);
        wm = frame_to_world(frame, is_beckmann(scene, kind)
                                       ? beckmann_sample_vndf(alpha, in_frame, random.xy)
                                       : ggx_sample_vndf(alpha, in_frame, bound, random.xy));
    }
    LobeSample sample = lobe_sample_towards(reflect(wo, wm), RAY_GLOSSY | RAY_REFLECT);
    bool refracts = false;
    if (delta || (kind & LOBE_REFRACTS)) {
        const FresnelWeights fresnel = microfacet_fresnel(scene, kind, microfacet, dot(wo, wm));
        const float probability = refraction_probability(kind, fresnel);
        refracts = (kind & LOBE_REFRACTS) && random.z < probability;
        sample.own = lobe_value(fresnel.reflected, 1.0f - probability);
        if (refracts) {
            sample.direction = refract(wo, wm, microfacet->eta);
            sample.ray_flags = RAY_GLOSSY | RAY_TRANSMIT;
            sample.own = lobe_value(fresnel.refracted, probability);
            delta = delta || !bends_light(microfacet->eta);
        }
    }
    sample.ray_flags |= delta ? RAY_SINGULAR : 0;
    if ((dot(sample.direction, frame.z) < 0.0f) != refracts ||
        !(refracts || (kind & LOBE_REFLECTS))) {
        sample.ray_flags = 0;
    }
    return sample;
}

#endif
