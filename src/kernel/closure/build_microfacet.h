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

/* A lobe with facets while it is being described, in registers. */
typedef struct Layer {
    uint kind;
    float3 normal;
    Facets facets;
} Layer;

INLINE Layer layer_of(uint distribution, uint flags, float3 normal, float roughness)
{
    const uint type = distribution == DISTRIBUTION_BECKMANN ? LOBE_BECKMANN : LOBE_GGX;
    const uint energy = distribution == DISTRIBUTION_MULTI_GGX ? LOBE_COMPENSATED : 0;
    const float alpha = square(saturate(roughness));
    const Stored3 one = {1.0f, 1.0f, 1.0f};
    const Layer layer = {type | energy | flags, normal, {one, alpha, one, 1.0f, one, alpha, 0, 1}};
    return layer;
}

/* Multiplies alpha by `stretch` along the tangent, turned about `axis`, and divides it across. */
INLINE void layer_stretch(Layer *layer, Anisotropy anisotropy, float3 axis, float stretch)
{
    const float angle = TWO_PI_F * (anisotropy.rotation - floor(anisotropy.rotation + 0.5f));
    const float3 along = axis * dot(axis, anisotropy.tangent);
    const float3 turned = along + (anisotropy.tangent - along) * fast_cos(angle) +
                          cross(axis, anisotropy.tangent) * fast_sin(angle);
    layer->kind |= LOBE_ANISOTROPIC;
    layer->facets.tangent = stored3(unit_across(turned, layer->normal));
    layer->facets.alpha_y = fmin(fast_divide(layer->facets.alpha_x, stretch), 1.0f);
    layer->facets.alpha_x = fmin(layer->facets.alpha_x * stretch, 1.0f);
}

/* The mapping of Burley 2012, "Physically-Based Shading at Disney". */
INLINE void layer_brush(const KernelScene *scene, Layer *layer, Anisotropy anisotropy, float3 axis)
{
    if (HAS(scene, FEATURE_ANISOTROPY) && anisotropy.amount > 0.0f) {
        layer_stretch(layer, anisotropy, axis,
                      fast_rsqrt(1.0f - 0.9f * fmin(anisotropy.amount, 1.0f)));
    }
}

/* `outside` is the index on the viewer's side. */
INLINE void layer_set_film(const KernelScene *scene, Layer *layer, ThinFilm film, float outside)
{
    if (HAS(scene, FEATURE_THIN_FILM) && film.thickness > FILM_CUTOFF) {
        layer->kind |= LOBE_THIN_FILM;
        layer->facets.film_thickness = film.thickness;
        layer->facets.film_eta = fast_divide(fmax(film.ior, 1e-5f), outside);
    }
}

INLINE void layer_set_dielectric(Layer *layer, float eta, float3 f0)
{
    layer->kind |= LOBE_DIELECTRIC;
    layer->facets.eta = eta;
    layer->facets.f0 = stored3(clamp(f0, 0.0f, 1.0f));
}

INLINE void layer_set_f82(Layer *layer, float3 f0, float3 edge_tint)
{
    layer->kind |= LOBE_F82;
    layer->facets.f0 = stored3(f0);
    layer->facets.tint = stored3(f82_dip(schlick_at_82(f0) * (1.0f - edge_tint)));
}

/* The colour that each further bounce between facets takes on. */
INLINE float3 layer_bounce_color(uint kind, const Facets *facets)
{
    const float3 f0 = LOAD3(facets->f0);
    const float3 tint = LOAD3(facets->tint);
    if ((kind & LOBE_REFRACTS) && !is_zero3(tint)) {
        return tint;
    }
    if (kind & LOBE_DIELECTRIC) {
        return towards_white(f0, dielectric_rise(dielectric_mean(facets->eta), facets->eta));
    }
    if (kind & LOBE_F82) {
        return f82_mean(f0, tint);
    }
    if (kind & LOBE_CONDUCTOR) {
        const float3 head_on = fresnel_conductor(1.0f, f0, tint);
        const float3 loss = schlick_at_82(head_on) - fresnel_conductor(F82_COSINE, f0, tint);
        return clamp(f82_mean(head_on, f82_dip(loss)), 0.0f, 1.0f);
    }
    return splat3(1);
}

REPEATED SingleAlbedo single_albedo(const KernelScene *scene, uint kind, const Facets *facets,
                                    float cosine)
{
    const float roughness = facet_roughness(kind, facets);
    return kind & LOBE_REFRACTS ? glass_albedo(scene_tables(scene), roughness, cosine, facets->eta)
                                : reflection_albedo(scene_tables(scene), roughness, cosine);
}

INLINE void layer_store(Lobe *lobe, uint kind, const Facets *from)
{
    Facets *to = &lobe->as.facets;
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
 * any part of `weight` that each bounce between facets applies again.
 *
 * The energy that single scattering loses is put back by scaling the lobe: Turquin 2019, "Practical
 * multiple scattering compensation for microfacet models". */
REPEATED float3 add_layer(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                          const Layer *layer, float3 weight, float3 color)
{
    const Facets *facets = &layer->facets;
    const uint kind = facet_kind(scene, layer->kind);
    const float cosine = dot(layer->normal, point->view);
    float3 gain = splat3(1);
    float3 kept = splat3(1);
    if (kind & LOBE_COMPENSATED) {
        const SingleAlbedo single = single_albedo(scene, kind, facets, cosine);
        const float3 bounce = color * layer_bounce_color(kind, facets);
        const float3 escapes = fast_divide3(
            bounce * single.mean, fmax(1.0f - bounce * (1.0f - single.mean), splat3(1e-3f)));
        kept = single.seen + escapes * (1.0f - single.seen);
        gain = kept * fast_divide(1.0f, single.seen);
    }
    const Split albedo = facet_albedo(scene, kind, facets, cosine);
    if (closures_accept(closures, weight)) {
        const float2 alpha = facet_alpha(kind, facets);
        const bool sharp = lobe_type(kind) == LOBE_ASHIKHMIN_SHIRLEY
                               ? fmax(alpha.x, alpha.y) <= PHONG_SHARP
                               : facets_are_sharp(alpha);
        /* Rough facets can pass light where the estimate is zero, so no share may be. */
        const float3 scattered = fmax(albedo.reflected + albedo.refracted, splat3(1e-3f));
        const float share = average3(weight * kept * scattered);
        layer_store(closures_append(closures, point, sharp ? kind : kind | LOBE_BROAD,
                                    weight * gain, share, layer->normal),
                    kind, facets);
    }
    return kept * albedo.reflected;
}

INLINE void closure_add_glossy(const KernelScene *scene, Closures *closures,
                               const ShadePoint *point, float weight, float3 color, float3 normal,
                               float roughness, Anisotropy anisotropy, uint distribution)
{
    const float3 tinted = positive3(color * weight);
    if (!closures_accept(closures, tinted) || !may_reflect(scene, point)) {
        return;
    }
    Layer layer =
        layer_of(distribution, LOBE_REFLECTS,
                 specular_normal(scene, point, unit_or(normal, point->normal)), roughness);
    if (HAS(scene, FEATURE_ANISOTROPY) && fabs(anisotropy.amount) > 1e-4f) {
        const float narrow = 1.0f - fmin(fabs(anisotropy.amount), 0.99f);
        layer_stretch(&layer, anisotropy, layer.normal,
                      anisotropy.amount > 0.0f ? narrow : fast_divide(1.0f, narrow));
    }
    if (HAS(scene, FEATURE_ASHIKHMIN_SHIRLEY) && distribution == DISTRIBUTION_ASHIKHMIN_SHIRLEY) {
        layer.kind = (layer.kind & ~(uint)LOBE_TYPE) | LOBE_ASHIKHMIN_SHIRLEY;
        layer.facets.alpha_x = fmax(layer.facets.alpha_x, PHONG_SHARP);
        layer.facets.alpha_y = fmax(layer.facets.alpha_y, PHONG_SHARP);
    }
    add_layer(scene, closures, point, &layer, tinted, positive3(color));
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
    if (!closures_accept(closures, splat3(weight)) || !may_reflect(scene, point)) {
        return;
    }
    const float3 normal = unit_or(in->normal, point->normal);
    Layer layer = layer_of(in->distribution, LOBE_REFLECTS, specular_normal(scene, point, normal),
                           in->roughness);
    layer_brush(scene, &layer, in->anisotropy, normal);
    layer_set_film(scene, &layer, in->film, 1.0f);
    if (HAS(scene, FEATURE_CONDUCTOR) && in->fresnel == METAL_CONDUCTOR) {
        layer.kind |= LOBE_CONDUCTOR;
        layer.facets.f0 = stored3(positive3(in->ior));
        layer.facets.tint = stored3(positive3(in->extinction));
    } else {
        layer_set_f82(&layer, clamp(in->color, 0.0f, 1.0f), clamp(in->edge_tint, 0.0f, 1.0f));
    }
    add_layer(scene, closures, point, &layer, splat3(weight), splat3(1));
}

/* The index beyond the surface over that on the viewer's side. */
INLINE float relative_index(const ShadePoint *point, float ior)
{
    return point->backfacing ? fast_divide(1.0f, fmax(ior, 1e-5f)) : fmax(ior, 1e-5f);
}

/* Makes a layer into glass, as far as the caustics switches allow. Returns false if they allow
 * nothing. */
INLINE bool layer_set_glass(const KernelScene *scene, const ShadePoint *point, Layer *layer,
                            float ior, float3 reflection_tint, float3 tint, ThinFilm film)
{
    const float eta = relative_index(point, ior);
    layer->kind |= LOBE_REFRACTS | (may_reflect(scene, point) ? LOBE_REFLECTS : 0);
    layer->facets.tint = stored3(may_refract(scene, point) ? tint : splat3(0));
    layer_set_dielectric(layer, eta, reflection_tint * reflectance_head_on(eta));
    layer_set_film(scene, layer, film, point->backfacing ? fmax(ior, 1e-5f) : 1.0f);
    return may_reflect(scene, point) || may_refract(scene, point);
}

INLINE void closure_add_glass(const KernelScene *scene, Closures *closures, const ShadePoint *point,
                              float weight, float3 color, float3 normal, float roughness, float ior,
                              ThinFilm film, uint distribution)
{
    const float3 tinted = positive3(color * weight);
    if (!closures_accept(closures, tinted)) {
        return;
    }
    Layer layer = layer_of(
        distribution, 0, specular_normal(scene, point, unit_or(normal, point->normal)), roughness);
    if (layer_set_glass(scene, point, &layer, ior, splat3(1), splat3(1), film)) {
        add_layer(scene, closures, point, &layer, tinted, positive3(color));
    }
}

INLINE void closure_add_refraction(const KernelScene *scene, Closures *closures,
                                   const ShadePoint *point, float weight, float3 color,
                                   float3 normal, float roughness, float ior, uint distribution)
{
    const float3 tinted = positive3(color * weight);
    if (!closures_accept(closures, tinted) || !may_refract(scene, point)) {
        return;
    }
    const uint single = distribution == DISTRIBUTION_BECKMANN ? distribution : DISTRIBUTION_GGX;
    Layer layer =
        layer_of(single, LOBE_REFRACTS,
                 specular_normal(scene, point, unit_or(normal, point->normal)), fabs(roughness));
    layer.facets.eta = relative_index(point, ior);
    add_layer(scene, closures, point, &layer, tinted, splat3(1));
}

#endif
