/* The Principled BSDF. From the top: transparency, sheen, coat and emission, over a mix of metal,
 * glass, and a specular layer on a diffuse or subsurface base. Each function adds one part and
 * returns the weight that is left for those below. */
#ifndef CLEAVE_KERNEL_CLOSURE_BUILD_PRINCIPLED_H
#define CLEAVE_KERNEL_CLOSURE_BUILD_PRINCIPLED_H

#include "kernel/closure/build_microfacet.h"
#include "kernel/closure/build_subsurface.h"

/* The node's inputs. Those of a feature that the scene lacks are not read. */
typedef struct PrincipledInputs {
    uint distribution, subsurface_method;
    bool thin_wall;
    float3 base_color;
    float metallic, roughness, ior, alpha;
    float3 normal;
    float diffuse_roughness;
    float subsurface_weight;
    float3 subsurface_radius; /* Times the scale. */
    float subsurface_ior, subsurface_anisotropy;
    float specular_ior_level;
    float3 specular_tint;
    Anisotropy anisotropy;
    float transmission_weight;
    float sheen_weight, sheen_roughness;
    float3 sheen_tint;
    float coat_weight, coat_roughness, coat_ior;
    float3 coat_tint;
    float3 coat_normal;
    float3 emission; /* Colour x strength. */
    ThinFilm film;
} PrincipledInputs;

/* What the parts share. */
typedef struct PrincipledContext {
    const KernelScene *scene;
    const ShadePoint *point;
    const PrincipledInputs *in;
    float3 normal;
    float3 color; /* The base colour, within 0 to 1. */
    float ior;
    bool thin_wall;
} PrincipledContext;

INLINE float3 weight_below_layer(float3 weight, float3 layer_albedo)
{
    return weight * saturate(1.0f - max3(layer_albedo));
}

/* What is left of light that crosses a sheet of this colour at this cosine. */
INLINE float3 slab_transmittance(float3 color, float cosine)
{
    const float3 safe = fmax(color, splat3(1e-30f));
    const float3 depth = vec3(fast_log(safe.x), fast_log(safe.y), fast_log(safe.z));
    /* A colour over 1 must not overflow at the horizon. */
    return fast_exp3(fmin(depth * fast_divide(1.0f, fmax(cosine, 1e-6f)), splat3(10)));
}

/* In Cycles, sheen and coat dim what is below only where they scatter, and for sampled lights. */
INLINE bool layers_attenuate(const Closures *closures, const ShadePoint *point)
{
    return closures->capacity > 0 || (point->ray_flags & RAY_EMISSION);
}

INLINE float3 principled_sheen(const PrincipledContext *p, Closures *closures, float3 weight)
{
    const PrincipledInputs *in = p->in;
    if (!HAS(p->scene, FEATURE_SHEEN) || !(in->sheen_weight > WEIGHT_CUTOFF) ||
        !layers_attenuate(closures, p->point)) {
        return weight;
    }
    float3 normal = p->normal;
    if (HAS(p->scene, FEATURE_COAT)) {
        const float3 coat_normal = normalize_or(in->coat_normal, p->point->normal);
        normal = normalize_or(mix(normal, coat_normal, saturate(in->coat_weight)), normal);
    }
    const float3 tint = nonnegative3(in->sheen_tint) * in->sheen_weight;
    return weight_below_layer(weight,
                              tint * add_microfiber(p->scene, closures, p->point, weight * tint,
                                                    normal, in->sheen_roughness));
}

INLINE float3 principled_coat(const PrincipledContext *p, Closures *closures, float3 weight)
{
    const PrincipledInputs *in = p->in;
    if (!HAS(p->scene, FEATURE_COAT) || !(in->coat_weight > WEIGHT_CUTOFF)) {
        return weight;
    }
    const float eta = fmax(in->coat_ior, 1.0f);
    const float3 normal = valid_reflection_normal(p->scene, p->point,
                                                  normalize_or(in->coat_normal, p->point->normal));
    float3 left = weight;
    if (reflective_caustics_allowed(p->scene, p->point) && layers_attenuate(closures, p->point)) {
        MicrofacetLayer coat =
            layer_of(DISTRIBUTION_MULTI_GGX, LOBE_REFLECTS, normal, in->coat_roughness);
        layer_set_dielectric(&coat, eta, splat3(f0_from_ior(eta)));
        const float3 albedo =
            add_layer(p->scene, closures, p->point, &coat, weight * in->coat_weight, splat3(1));
        left = weight_below_layer(weight, albedo * in->coat_weight);
    }
    const float inside = fast_divide(eta_cos_refracted(dot(normal, p->point->wo), eta), eta);
    return left *
           nonnegative3(mix(splat3(1), slab_transmittance(in->coat_tint, inside), in->coat_weight));
}

INLINE float3 principled_metal(const PrincipledContext *p, Closures *closures,
                               MicrofacetLayer layer, float3 weight)
{
    const float metallic = saturate(p->in->metallic);
    if (metallic <= WEIGHT_CUTOFF) {
        return weight;
    }
    if (closures_accept(closures, weight) && reflective_caustics_allowed(p->scene, p->point)) {
        layer_set_f82(&layer, p->color, clamp(p->in->specular_tint, 0.0f, 1.0f));
        add_layer(p->scene, closures, p->point, &layer, weight * metallic, splat3(1));
    }
    return weight * (1.0f - metallic);
}

/* A sheet of glass with its inner reflections summed, as in the OpenPBR specification. */
INLINE FresnelWeights thin_glass_fresnel(const PrincipledContext *p, MicrofacetLayer side)
{
    const float3 f0 = nonnegative3(p->in->specular_tint) * f0_from_ior(p->ior);
    const float cosine = dot(side.normal, p->point->wo);
    const float inside = fast_divide(eta_cos_refracted(cosine, p->ior), p->ior);
    side.kind |=
        LOBE_REFRACTS | (reflective_caustics_allowed(p->scene, p->point) ? LOBE_REFLECTS : 0);
    side.microfacet.tint =
        stored3(splat3(refractive_caustics_allowed(p->scene, p->point) ? 1.0f : 0.0f));
    layer_set_dielectric(&side, p->ior, f0);
    layer_set_film(p->scene, &side, p->in->film, 1.0f);
    const FresnelWeights front = microfacet_fresnel(p->scene, side.kind, &side.microfacet, cosine);
    FresnelWeights back = front;
    if (side.kind & LOBE_THIN_FILM) {
        side.microfacet.eta = fast_divide(1.0f, p->ior);
        layer_set_film(p->scene, &side, p->in->film, p->ior);
        back = microfacet_fresnel(p->scene, side.kind, &side.microfacet, inside);
    }
    const float3 crossing = slab_transmittance(p->color, inside);
    const float3 echo = back.reflected * crossing;
    const float3 through =
        safe_divide3(front.refracted * crossing * back.refracted, 1.0f - echo * echo);
    const FresnelWeights fresnel = {front.reflected + through * echo, through};
    return fresnel;
}

INLINE void principled_thin_glass(const PrincipledContext *p, Closures *closures, float3 normal,
                                  float3 weight)
{
    const FresnelWeights fresnel =
        thin_glass_fresnel(p, layer_of(DISTRIBUTION_GGX, 0, normal, 0.0f));
    MicrofacetLayer layer =
        layer_of(DISTRIBUTION_MULTI_GGX, LOBE_REFLECTS, normal, p->in->roughness);
    add_layer(p->scene, closures, p->point, &layer, weight * fresnel.reflected,
              nonnegative3(p->in->specular_tint));

    /* Two refractions spread light about as this one reflection does (Kulla and Conty 2017). */
    const float eta = p->ior;
    const float widening = 3.4f * (eta - 1.0f) * square(eta - 0.5f) / (eta * eta * eta);
    layer.microfacet.alpha_x = fmin(layer.microfacet.alpha_x * safe_sqrt(widening), 1.0f);
    layer.kind |= LOBE_FLIPPED;
    /* A clear sheet lets shadow rays through. Camera rays keep the lobe, for the passes. */
    if (roughness_is_delta(microfacet_alpha(layer.kind, &layer.microfacet)) &&
        !(p->point->ray_flags & RAY_CAMERA)) {
        closure_add_transparent(closures, weight * fresnel.refracted);
    } else {
        add_layer(p->scene, closures, p->point, &layer, weight * fresnel.refracted, splat3(1));
    }
}

INLINE float3 principled_glass(const PrincipledContext *p, Closures *closures, float3 normal,
                               float3 weight)
{
    const PrincipledInputs *in = p->in;
    if (!HAS(p->scene, FEATURE_REFRACTION) || !(in->transmission_weight > WEIGHT_CUTOFF)) {
        return weight;
    }
    const float amount = fmin(in->transmission_weight, 1.0f);
    if (HAS(p->scene, FEATURE_THIN_WALL) && p->thin_wall) {
        principled_thin_glass(p, closures, normal, weight * amount);
    } else if (closures_accept(closures, weight)) {
        MicrofacetLayer layer = layer_of(in->distribution, 0, normal, in->roughness);
        /* A ray that passes through is tinted twice. */
        if (layer_set_glass(p->scene, p->point, &layer, p->ior, in->specular_tint, sqrt(p->color),
                            in->film)) {
            add_layer(p->scene, closures, p->point, &layer, weight * amount, splat3(1));
        }
    }
    return weight * (1.0f - amount);
}

INLINE float specular_f0(const PrincipledContext *p)
{
    return f0_from_ior(p->ior) * 2.0f * fmax(p->in->specular_ior_level, 0.0f);
}

/* The index that gives the reflectance that the specular level asks for. */
INLINE float specular_ior(const PrincipledContext *p)
{
    if (p->in->specular_ior_level == 0.5f) {
        return p->ior;
    }
    const float eta = ior_from_f0(specular_f0(p));
    return p->ior < 1.0f ? fast_divide(1.0f, eta) : eta;
}

INLINE float3 principled_specular(const PrincipledContext *p, Closures *closures,
                                  MicrofacetLayer layer, float3 weight)
{
    const float eta = specular_ior(p);
    if (!closures_accept(closures, weight) || !reflective_caustics_allowed(p->scene, p->point) ||
        (fabs(eta - 1.0f) < 1e-6f && !(layer.kind & LOBE_THIN_FILM))) {
        return weight;
    }
    layer_set_dielectric(&layer, eta, p->in->specular_tint * specular_f0(p));
    return weight_below_layer(weight,
                              add_layer(p->scene, closures, p->point, &layer, weight, splat3(1)));
}

INLINE float3 principled_subsurface(const PrincipledContext *p, Closures *closures, float3 weight)
{
    const PrincipledInputs *in = p->in;
    if (!(HAS(p->scene, FEATURE_SUBSURFACE) || p->thin_wall) ||
        !(in->subsurface_weight > WEIGHT_CUTOFF)) {
        return weight;
    }
    const float amount = fmin(in->subsurface_weight, 1.0f);
    const float3 tinted = weight * p->color * amount;
    if (p->thin_wall) {
        const float forward = saturate(0.5f + 0.5f * in->subsurface_anisotropy);
        add_diffuse(p->scene, closures, p->point, LOBE_REFLECTS, tinted * (1.0f - forward),
                    p->color, p->normal, in->diffuse_roughness);
        add_diffuse(p->scene, closures, p->point, LOBE_FLIPPED, tinted * forward, p->color,
                    p->normal, in->diffuse_roughness);
    } else {
        const bool skin = in->subsurface_method == SUBSURFACE_RANDOM_WALK_SKIN;
        const SubsurfaceInputs medium = {in->subsurface_method,
                                         p->color,
                                         p->normal,
                                         in->subsurface_radius,
                                         skin ? in->subsurface_ior : specular_ior(p),
                                         square(saturate(in->roughness)),
                                         in->subsurface_anisotropy};
        add_subsurface(p->scene, closures, p->point, tinted, &medium);
    }
    return weight * (1.0f - amount);
}

MAYBE_INLINE void closure_add_principled(const KernelScene *scene, Closures *closures,
                                         const ShadePoint *point, float weight,
                                         const PrincipledInputs *in)
{
    const PrincipledContext p = {scene,
                                 point,
                                 in,
                                 normalize_or(in->normal, point->normal),
                                 clamp(in->base_color, 0.0f, 1.0f),
                                 fmax(in->ior, 1e-5f),
                                 HAS(scene, FEATURE_THIN_WALL) && in->thin_wall};
    const float alpha = saturate(in->alpha);
    closure_add_transparent(closures, splat3(weight * (1.0f - alpha)));
    float3 left = principled_sheen(&p, closures, splat3(weight * alpha));
    left = principled_coat(&p, closures, left);
    closures->emission += in->emission * left;
    if (closures->capacity == 0 && !p.thin_wall) {
        return;
    }
    MicrofacetLayer base = layer_of(in->distribution, LOBE_REFLECTS,
                                    valid_reflection_normal(scene, point, p.normal), in->roughness);
    layer_set_anisotropy(scene, &base, in->anisotropy, p.normal);
    layer_set_film(scene, &base, in->film, 1.0f);
    left = principled_metal(&p, closures, base, left);
    left = principled_glass(&p, closures, base.normal, left);
    left = principled_specular(&p, closures, base, left);
    left = principled_subsurface(&p, closures, left);
    add_diffuse(scene, closures, point, LOBE_REFLECTS, left * nonnegative3(in->base_color), p.color,
                p.normal, in->diffuse_roughness);
}

#endif
