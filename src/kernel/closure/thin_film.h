/* Interference in a thin film, summed over the spectrum in Fourier space.
 * Belcour and Barla 2017, "A Practical Extension to Microfacet Theory for the Modeling of Varying
 * Iridescence". Each of the film's two boundaries is described by its complex amplitudes alone. */
#ifndef CLEAVE_KERNEL_CLOSURE_THIN_FILM_H
#define CLEAVE_KERNEL_CLOSURE_THIN_FILM_H

#include "kernel/closure/fresnel.h"
#include "kernel/closure/tables.h"

/* Thinner films, in nanometres, are ignored. */
#define FILM_CUTOFF 0.1f

/* A complex index that reflects `f0` at normal incidence, chosen by an edge tint from 0 to 1 as in
 * Gulbrandsen 2014, "Artist Friendly Metallic Fresnel".
 *
 * All such indices lie on a circle about a real centre c, with a radius of sqrt(c^2 - 1). The tint
 * moves the real part from the circle's right end to 1 / c, where a line from zero touches it. The
 * imaginary part is the geometric mean of the distances from there to the circle's two ends. */
INLINE float2 conductor_ior_from_tint(float f0, float edge_tint)
{
    const float center = fast_divide(1.0f + f0, 1.0f - f0);
    const float radius = fast_divide(2.0f * fast_sqrt(f0), 1.0f - f0);
    const float touch = fast_divide(1.0f, center);
    const float travel = radius * (1.0f + radius * touch);
    const float past_touch = travel * (1.0f - edge_tint);
    const float from_left = past_touch + fast_divide(radius * touch, center + radius);
    return vec2(touch + past_touch, safe_sqrt(from_left * travel * edge_tint));
}

/* The amplitudes off an F82 metal under a film of index `film_eta`. The model gives only their
 * size, so their phases are those of a conductor that looks like it. */
INLINE FresnelAmplitudes f82_amplitudes(float cosine, float film_eta, float f0, float dip)
{
    const float at_82 = fresnel_f82(F82_COSINE, splat3(f0), splat3(dip)).x;
    const float2 eta =
        conductor_ior_from_tint(fmin(f0, 0.999f), at_82) * fast_divide(1.0f, film_eta);
    /* The film changes the reflectance at normal incidence; that at 82 degrees is kept. */
    const float3 immersed = splat3(fresnel_complex(1.0f, eta));
    const float size =
        fast_sqrt(fresnel_f82(cosine, immersed, f82_dip(schlick_at_82(immersed) - at_82)).x);
    const FresnelAmplitudes conductor = fresnel_amplitudes(cosine, eta);
    const FresnelAmplitudes amplitudes = {complex_phase(conductor.s) * size,
                                          complex_phase(conductor.p) * size};
    return amplitudes;
}

/* The amplitudes off what lies under the film. `eta`, `f0` and `tint` are as in Microfacet. */
INLINE FresnelAmplitudes substrate_amplitudes(uint kind, float cosine, float film_eta, float eta,
                                              float f0, float tint)
{
    if (kind & LOBE_F82) {
        return f82_amplitudes(cosine, film_eta, f0, tint);
    }
    const float2 ior =
        vec2(kind & LOBE_DIELECTRIC ? eta : f0, kind & LOBE_DIELECTRIC ? 0.0f : tint);
    return fresnel_amplitudes(cosine, ior * fast_divide(1.0f, film_eta));
}

/* The Fourier transform of one channel's spectral response, at a path difference in nanometres. */
INLINE float2 film_response(AlbedoTables response, float path_difference)
{
    const GridCoordinate place = grid_coordinate(path_difference * (1.0f / FILM_RANGE), FILM_STEPS);
    const float4 ends = response[place.cell];
    return mix(ends.xy, ends.zw, place.fraction);
}

/* The Airy sum for one polarisation, to three orders, from the amplitudes off the two boundaries.
 * Each round trip inside the film multiplies the wave by -top x bottom. */
INLINE float film_airy_sum(AlbedoTables response, float path_difference, float top, float2 bottom)
{
    const float passed = 1.0f - top * top;
    const float below = fmin(dot(bottom, bottom), 1.0f);
    const float returned = fast_divide(passed * passed * below, 1.0f - top * top * below);
    float2 term = vec2(2.0f * (returned - passed), 0);
    float sum = top * top + returned;
    for (int order = 1; order <= 3; order++) {
        term = complex_product(term, bottom * -top);
        sum += dot(term, film_response(response, (float)order * path_difference));
    }
    return sum;
}

/* A film can reflect less than the bare dielectric, so the dielectric's tint is a factor, which
 * fades as the reflectance rises. */
INLINE float film_dielectric_tint(float reflectance, float eta, float f0)
{
    const float untinted = f0_from_ior(eta);
    return untinted > 1e-5f
               ? mix(fast_divide(f0, untinted), 1.0f, fresnel_dielectric_blend(reflectance, eta))
               : 1.0f;
}

/* One channel of a microfacet's reflectance. `film` is its thickness and its index. */
NOINLINE float film_channel(AlbedoTables response, uint kind, float2 film, float eta, float cosine,
                            float f0, float tint)
{
    /* Wave optics fails under a nanometre, so the film fades away there. */
    const float film_eta = mix(1.0f, film.y, smoothstep01(film.x));
    const float inside = eta_cos_refracted(cosine, film_eta);
    const FresnelAmplitudes top = fresnel_amplitudes(fabs(cosine), vec2(film_eta, 0));
    if (inside <= 0.0f || fabs(top.s.x) >= 1.0f || fabs(top.p.x) >= 1.0f) {
        return 1.0f;
    }
    const FresnelAmplitudes bottom =
        substrate_amplitudes(kind, fast_divide(inside, film_eta), film_eta, eta, f0, tint);
    const float path_difference = 2.0f * film.x * inside;
    const float reflectance =
        saturate(0.5f * (film_airy_sum(response, path_difference, top.s.x, bottom.s) +
                         film_airy_sum(response, path_difference, top.p.x, bottom.p)));
    return kind & LOBE_DIELECTRIC ? reflectance * film_dielectric_tint(reflectance, eta, f0)
                                  : reflectance;
}

INLINE float3 fresnel_film(AlbedoTables tables, uint kind, const Microfacet *microfacet,
                           float cosine)
{
    const AlbedoTables red = tables + TABLE_FILM;
    const AlbedoTables green = red + FILM_STEPS;
    const AlbedoTables blue = green + FILM_STEPS;
    const float2 film = vec2(microfacet->film_thickness, microfacet->film_eta);
    return vec3(film_channel(red, kind, film, microfacet->eta, cosine, microfacet->f0.x,
                             microfacet->tint.x),
                film_channel(green, kind, film, microfacet->eta, cosine, microfacet->f0.y,
                             microfacet->tint.y),
                film_channel(blue, kind, film, microfacet->eta, cosine, microfacet->f0.z,
                             microfacet->tint.z));
}

#endif
