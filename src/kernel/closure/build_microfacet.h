/* Builders of glossy, metal and glass lobes. See build.h for what the arguments mean. */
#ifndef CLEAVE_KERNEL_CLOSURE_BUILD_MICROFACET_H
#define CLEAVE_KERNEL_CLOSURE_BUILD_MICROFACET_H

#include "kernel/closure/ashikhmin_shirley.h"
#include "kernel/closure/build_diffuse.h"

typedef struct Anisotropy {
    float amount;
    float rotation; /* In turns. */
    float3 tangent;
} Anisotropy;

typedef struct ThinFilm {
    float thickness; /* In nanometres. */
    float ior;
} ThinFilm;

/* A lobe with microfacets while it is being described, in registers. */
typedef struct MicrofacetLayer {
    uint kind;
    float3 normal;
    Microfacet microfacet;
} MicrofacetLayer;

INLINE MicrofacetLayer layer_of(uint distribution, uint flags, float3 normal, float roughness)
{
    const uint type = distribution == DISTRIBUTION_BECKMANN ? LOBE_BECKMANN : LOBE_GGX;
    const uint energy = distribution == DISTRIBUTION_MULTI_GGX ? LOBE_MULTISCATTER : 0;
    const float alpha = square(saturate(roughness));
    const Stored3 one = {1.0f, 1.0f, 1.0f};
    const MicrofacetLayer layer = {
        type | energy | flags, normal, {one, alpha, one, 1.0f, one, alpha, 0, 1}};
    return layer;
}

/* Multiplies alpha by `stretch` along the tangent, turned about `axis`, and divides it across. */
INLINE void layer_stretch(MicrofacetLayer *layer, Anisotropy anisotropy, float3 axis, float stretch)
{
    const float angle = TWO_PI_F * (anisotropy.rotation - floor(anisotropy.rotation + 0.5f));
    const float3 along = axis * dot(axis, anisotropy.tangent);
    const float3 turned = along + (anisotropy.tangent - along) * fast_cos(angle) +
                          cross(axis, anisotropy.tangent) * fast_sin(angle);
    layer->kind |= LOBE_ANISOTROPIC;
    layer->microfacet.tangent = stored3(orthonormalize(turned, layer->normal));
    layer->microfacet.alpha_y = fmin(fast_divide(layer->microfacet.alpha_x, stretch), 1.0f);
    layer->microfacet.alpha_x = fmin(layer->microfacet.alpha_x * stretch, 1.0f);
}

/* The mapping of Burley 2012, "Physically-Based Shading at Disney". */
INLINE void layer_set_anisotropy(const KernelScene *scene, MicrofacetLayer *layer,
                                 Anisotropy anisotropy, float3 axis)
{
    if (HAS(scene, FEATURE_ANISOTROPY) && anisotropy.amount > 0.0f) {
        layer_stretch(layer, anisotropy, axis,
                      fast_rsqrt(1.0f - 0.9f * fmin(anisotropy.amount, 1.0f)));
    }
}

/* `outside` is the index on the viewer's side. */
INLINE void layer_set_film(const KernelScene *scene, MicrofacetLayer *layer, ThinFilm film,
                           float outside)
{
    if (HAS(scene, FEATURE_THIN_FILM) && film.thickness > FILM_CUTOFF) {
        layer->kind |= LOBE_THIN_FILM;
        layer->microfacet.film_thickness = film.thickness;
        layer->microfacet.film_eta = fast_divide(fmax(film.ior, 1e-5f), outside);
    }
}

INLINE void layer_set_dielectric(MicrofacetLayer *layer, float eta, float3 f0)
{
    layer->kind |= LOBE_DIELECTRIC;
    layer->microfacet.eta = eta;
    layer->microfacet.f0 = stored3(clamp(f0, 0.0f, 1.0f));
}

INLINE void layer_set_f82(MicrofacetLayer *layer, float3 f0, float3 edge_tint)
{
    layer->kind |= LOBE_F82;
    layer->microfacet.f0 = stored3(f0);
    layer->microfacet.tint = stored3(f82_dip(schlick_at_82(f0) * (1.0f - edge_tint)));
}

/* The colour that each further bounce between microfacets takes on. */
INLINE float3 multiscatter_fresnel(uint kind, const Microfacet *microfacet)
{
    const float3 f0 = LOAD3(microfacet->f0);
    const float3 tint = LOAD3(microfacet->tint);
    if ((kind & LOBE_REFRACTS) && !is_zero3(tint)) {
        return tint;
    }
    if (kind & LOBE_DIELECTRIC) {
        return mix_to_white(f0, fresnel_dielectric_blend(
                                    fresnel_dielectric_average(microfacet->eta), microfacet->eta));
    }
    if (kind & LOBE_F82) {
        return fresnel_f82_average(f0, tint);
    }
    if (kind & LOBE_CONDUCTOR) {
        const float3 head_on = fresnel_conductor(1.0f, f0, tint);
        const float3 loss = schlick_at_82(head_on) - fresnel_conductor(F82_COSINE, f0, tint);
        return clamp(fresnel_f82_average(head_on, f82_dip(loss)), 0.0f, 1.0f);
    }
    return splat3(1);
}

MAYBE_INLINE SingleScatterAlbedo single_scatter_albedo(const KernelScene *scene, uint kind,
                                                       const Microfacet *microfacet, float cosine)
{
    const float roughness = microfacet_roughness(kind, microfacet);
    return kind & LOBE_REFRACTS
               ? glass_albedo(scene_tables(scene), roughness, cosine, microfacet->eta)
               : reflection_albedo(scene_tables(scene), roughness, cosine);
}

INLINE void layer_store(Lobe *lobe, uint kind, const Microfacet *from)
{
    Microfacet *to = &lobe->as.microfacet;
    to->f0 = from->f0;
    to->alpha_x = from->alpha_x;
    to->tint = from->tint;
    to->eta = from->eta;
    if (kind & LOBE_ANISOTROPIC) {
        to->tangent = from->tangent;
        to->alpha_y = from->alpha_y;
    }
    if (kind & LOBE_THIN_FILM) {
        to->film_thickness = from->film_thickness;
        to->film_eta = from->film_eta;
    }
}

/* Adds the layer if there is room, and returns the part of the light that it reflects. `color` is
 * any part of `weight` that each bounce between microfacets applies again.
 *
 * The energy that single scattering loses is put back by scaling the lobe: Turquin 2019, "Practical
 * multiple scattering compensation for microfacet models". */
MAYBE_INLINE float3 add_layer(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                              const MicrofacetLayer *layer, float3 weight, float3 color)
{
    const Microfacet *microfacet = &layer->microfacet;
    const uint kind = enabled_lobe_kind(scene, layer->kind);
    const float cosine = dot(layer->normal, point->wo);
    float3 gain = splat3(1);
    float3 kept = splat3(1);
    if (kind & LOBE_MULTISCATTER) {
        const SingleScatterAlbedo single = single_scatter_albedo(scene, kind, microfacet, cosine);
        const float3 bounce = color * multiscatter_fresnel(kind, microfacet);
        const float3 escapes = fast_divide3(
            bounce * single.mean, fmax(1.0f - bounce * (1.0f - single.mean), splat3(1e-3f)));
        kept = single.seen + escapes * (1.0f - single.seen);
        gain = kept * fast_divide(1.0f, single.seen);
    }
    const FresnelWeights albedo = microfacet_albedo(scene, kind, microfacet, cosine);
    if (closures_accept(closures, weight)) {
        const float2 alpha = microfacet_alpha(kind, microfacet);
        const bool delta = lobe_type(kind) == LOBE_ASHIKHMIN_SHIRLEY
                               ? fmax(alpha.x, alpha.y) <= PHONG_DELTA_ALPHA
                               : roughness_is_delta(alpha);
        /* Rough microfacets can pass light where the estimate is zero, so no sample weight may be.
         */
        const float3 scattered = fmax(albedo.reflected + albedo.refracted, splat3(1e-3f));
        const float sample_weight = average3(weight * kept * scattered);
        layer_store(closures_append(closures, point, delta ? kind : kind | LOBE_NON_DELTA,
                                    weight * gain, sample_weight, layer->normal),
                    kind, microfacet);
        lobe_save(&closures->store, closures->count - 1, true);
    }
    return kept * albedo.reflected;
}

INLINE void closure_add_glossy(const KernelScene *scene, Closures *closures,
                               const ShadePoint *point, float weight, float3 color, float3 normal,
                               float roughness, Anisotropy anisotropy, uint distribution)
{
    const float3 tinted = nonnegative3(color * weight);
    if (!closures_accept(closures, tinted) || !reflective_caustics_allowed(scene, point)) {
        return;
    }
    MicrofacetLayer layer = layer_of(
        distribution, LOBE_REFLECTS,
        valid_reflection_normal(scene, point, normalize_or(normal, point->normal)), roughness);
    if (HAS(scene, FEATURE_ANISOTROPY) && fabs(anisotropy.amount) > 1e-4f) {
        const float narrow = 1.0f - fmin(fabs(anisotropy.amount), 0.99f);
        layer_stretch(&layer, anisotropy, layer.normal,
                      anisotropy.amount > 0.0f ? narrow : fast_divide(1.0f, narrow));
    }
    if (HAS(scene, FEATURE_ASHIKHMIN_SHIRLEY) && distribution == DISTRIBUTION_ASHIKHMIN_SHIRLEY) {
        layer.kind = (layer.kind & ~(uint)LOBE_TYPE) | LOBE_ASHIKHMIN_SHIRLEY;
        layer.microfacet.alpha_x = fmax(layer.microfacet.alpha_x, PHONG_DELTA_ALPHA);
        layer.microfacet.alpha_y = fmax(layer.microfacet.alpha_y, PHONG_DELTA_ALPHA);
    }
    add_layer(scene, closures, point, &layer, tinted, nonnegative3(color));
}

typedef struct MetallicInputs {
    uint distribution;
    uint fresnel;            /* METAL_ */
    float3 color, edge_tint; /* For METAL_F82. */
    float3 ior, extinction;  /* For METAL_CONDUCTOR. */
    float3 normal;
    float roughness;
    Anisotropy anisotropy;
    ThinFilm film;
} MetallicInputs;

INLINE void closure_add_metallic(const KernelScene *scene, Closures *closures,
                                 const ShadePoint *point, float weight, const MetallicInputs *in)
{
    if (!closures_accept(closures, splat3(weight)) || !reflective_caustics_allowed(scene, point)) {
        return;
    }
    const float3 normal = normalize_or(in->normal, point->normal);
    MicrofacetLayer layer = layer_of(in->distribution, LOBE_REFLECTS,
                                     valid_reflection_normal(scene, point, normal), in->roughness);
    layer_set_anisotropy(scene, &layer, in->anisotropy, normal);
    layer_set_film(scene, &layer, in->film, 1.0f);
    if (HAS(scene, FEATURE_CONDUCTOR) && in->fresnel == METAL_CONDUCTOR) {
        layer.kind |= LOBE_CONDUCTOR;
        layer.microfacet.f0 = stored3(nonnegative3(in->ior));
        layer.microfacet.tint = stored3(nonnegative3(in->extinction));
    } else {
        layer_set_f82(&layer, clamp(in->color, 0.0f, 1.0f), clamp(in->edge_tint, 0.0f, 1.0f));
    }
    add_layer(scene, closures, point, &layer, splat3(weight), splat3(1));
}

/* The index beyond the surface over that on the viewer's side. */
INLINE float relative_ior(const ShadePoint *point, float ior)
{
    return point->backfacing ? fast_divide(1.0f, fmax(ior, 1e-5f)) : fmax(ior, 1e-5f);
}

/* Makes a layer into glass, as far as the caustics switches allow. Returns false if they allow
 * nothing. */
INLINE bool layer_set_glass(const KernelScene *scene, const ShadePoint *point,
                            MicrofacetLayer *layer, float ior, float3 reflection_tint, float3 tint,
                            ThinFilm film)
{
    const float eta = relative_ior(point, ior);
    layer->kind |= LOBE_REFRACTS | (reflective_caustics_allowed(scene, point) ? LOBE_REFLECTS : 0);
    layer->microfacet.tint = stored3(refractive_caustics_allowed(scene, point) ? tint : splat3(0));
    layer_set_dielectric(layer, eta, reflection_tint * f0_from_ior(eta));
    layer_set_film(scene, layer, film, point->backfacing ? fmax(ior, 1e-5f) : 1.0f);
    return reflective_caustics_allowed(scene, point) || refractive_caustics_allowed(scene, point);
}

INLINE void closure_add_glass(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                              float weight, float3 color, float3 normal, float roughness, float ior,
                              ThinFilm film, uint distribution)
{
    const float3 tinted = nonnegative3(color * weight);
    if (!closures_accept(closures, tinted)) {
        return;
    }
    MicrofacetLayer layer = layer_of(
        distribution, 0, valid_reflection_normal(scene, point, normalize_or(normal, point->normal)),
        roughness);
    if (layer_set_glass(scene, point, &layer, ior, splat3(1), splat3(1), film)) {
        add_layer(scene, closures, point, &layer, tinted, nonnegative3(color));
    }
}

INLINE void closure_add_refraction(const KernelScene *scene, Closures *closures,
                                   const ShadePoint *point, float weight, float3 color,
                                   float3 normal, float roughness, float ior, uint distribution)
{
    const float3 tinted = nonnegative3(color * weight);
    if (!closures_accept(closures, tinted) || !refractive_caustics_allowed(scene, point)) {
        return;
    }
    const uint single = distribution == DISTRIBUTION_BECKMANN ? distribution : DISTRIBUTION_GGX;
    MicrofacetLayer layer =
        layer_of(single, LOBE_REFRACTS,
                 valid_reflection_normal(scene, point, normalize_or(normal, point->normal)),
                 fabs(roughness));
    layer.microfacet.eta = relative_ior(point, ior);
    add_layer(scene, closures, point, &layer, tinted, splat3(1));
}

#endif
