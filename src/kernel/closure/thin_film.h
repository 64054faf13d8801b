/* Interference in a thin film, summed over the spectrum in Fourier space.
 * Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of Varying
 * Iridescence". */
#ifndef CLEAVE_KERNEL_CLOSURE_THIN_FILM_H
#define CLEAVE_KERNEL_CLOSURE_THIN_FILM_H

#include "kernel/closure/fresnel.h"
#include "kernel/closure/tables.h"

/* Thinner films, in nanometres, are ignored. */
#define FILM_CUTOFF 0.1f

/* One channel of what lies under the film. */
typedef struct Substrate {
    float2 index;
    float at_82; /* If not negative, reflectance follows the F82 model with this value there. */
} Substrate;

INLINE float2 film_response(Tables response, float path_difference)
{
    const GridPlace place = grid_place(path_difference * (1.0f / FILM_RANGE), FILM_STEPS);
    const float4 ends = response[place.cell];
    return mix(ends.xy, ends.zw, place.fraction);
}

/* The Airy sum for one polarisation, to three orders. `top` is the amplitude off the film, `wave`
 * gives the phase off the substrate and `bottom` its reflectance. */
INLINE float film_airy_sum(Tables response, float path_difference, float top, float2 wave,
                           float bottom)
{
    const float passed = 1.0f - top * top;
    const float returned = fast_divide(passed * passed * bottom, 1.0f - top * top * bottom);
    const float size = dot(wave, wave);
    const float2 phase = size > 1e-30f ? wave * fast_rsqrt(size) : vec2(1, 0);
    const float2 round_trip = phase * (-top * fast_sqrt(bottom));
    float2 term = vec2(2.0f * (returned - passed), 0);
    float sum = top * top + returned;
    for (int order = 1; order <= 3; order++) {
        term = complex_product(term, round_trip);
        sum += dot(term, film_response(response, (float)order * path_difference));
    }
    return sum;
}

INLINE float film_reflectance(Tables response, float cosine, float thickness, float film_eta,
                              Substrate substrate)
{
    /* Wave optics fails under a nanometre, so the film fades away there. */
    const float t = saturate(thickness);
    const float eta = mix(1.0f, film_eta, t * t * (3.0f - 2.0f * t));
    const float inside = refracted_term(cosine, eta);
    const Amplitudes top = fresnel_amplitudes(fabs(cosine), vec2(eta, 0));
    if (inside <= 0.0f || fabs(top.s.x) >= 1.0f || fabs(top.p.x) >= 1.0f) {
        return 1.0f;
    }
    const float film_cosine = fast_divide(inside, eta);
    const float2 index = substrate.index * fast_divide(1.0f, eta);
    const Amplitudes wave = fresnel_amplitudes(film_cosine, index);
    float2 bottom = fmin(vec2(dot(wave.s, wave.s), dot(wave.p, wave.p)), vec2(1, 1));
    if (substrate.at_82 >= 0.0f) {
        const float3 f0 = splat3(fresnel_complex(1.0f, index));
        bottom = fresnel_f82(film_cosine, f0, f82_dip(schlick_at_82(f0) - substrate.at_82)).xy;
    }
    const float path_difference = 2.0f * thickness * inside;
    return saturate(0.5f * (film_airy_sum(response, path_difference, top.s.x, wave.s, bottom.x) +
                            film_airy_sum(response, path_difference, top.p.x, wave.p, bottom.y)));
}

/* Gulbrandsen 2014, "Artist Friendly Metallic Fresnel", with the reflectance at 82 degrees for its
 * edge tint. */
INLINE Substrate f82_substrate(float f0, float dip)
{
    const float r = fmin(f0, 0.999f);
    const float edge = fresnel_f82(F82_COSINE, splat3(f0), splat3(dip)).x;
    const float root = fast_sqrt(r);
    const float n =
        mix(fast_divide(1.0f + root, 1.0f - root), fast_divide(1.0f - r, 1.0f + r), edge);
    const float k = safe_sqrt(fast_divide(r * square(n + 1.0f) - square(n - 1.0f), 1.0f - r));
    const Substrate substrate = {vec2(n, k), edge};
    return substrate;
}

/* One channel of the facets' reflectance. `film` is its thickness and its index. */
OUTLINE float film_channel(Tables response, uint kind, float2 film, float eta, float cosine,
                           float f0, float tint)
{
    Substrate substrate = {vec2(f0, tint), -1.0f};
    if (kind & LOBE_F82) {
        substrate = f82_substrate(f0, tint);
    } else if (kind & LOBE_DIELECTRIC) {
        substrate.index = vec2(eta, 0);
    }
    const float reflectance = film_reflectance(response, cosine, film.x, film.y, substrate);
    if (!(kind & LOBE_DIELECTRIC) || reflectance_head_on(eta) <= 1e-5f) {
        return reflectance;
    }
    /* A film can reflect less than the bare dielectric, so its tint is a factor, which fades as
     * the reflectance rises. */
    const float factor = fast_divide(f0, reflectance_head_on(eta));
    return reflectance * mix(factor, 1.0f, dielectric_rise(reflectance, eta));
}

INLINE float3 fresnel_film(Tables tables, uint kind, const Facets *facets, float cosine)
{
    const Tables red = tables + TABLE_FILM;
    const Tables green = red + FILM_STEPS;
    const Tables blue = green + FILM_STEPS;
    const float2 film = vec2(facets->film_thickness, facets->film_eta);
    return vec3(film_channel(red, kind, film, facets->eta, cosine, facets->f0.x, facets->tint.x),
                film_channel(green, kind, film, facets->eta, cosine, facets->f0.y, facets->tint.y),
                film_channel(blue, kind, film, facets->eta, cosine, facets->f0.z, facets->tint.z));
}

#endif
