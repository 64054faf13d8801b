/* The sky with multiple scattering: the four-wavelength model of Fernando García Liñán (master's
 * thesis, 2022; known to us through Blender's MIT-licensed version). The model and its fitted
 * constants are his. This note gives the mathematics, and the code follows the note.
 *
 * The planet is a sphere of radius R under 100 km of air. A place is its radius r, and a direction
 * is its cosine mu with the zenith there. Air, aerosols and ozone have the densities n(r), a vector
 * of three, and at each wavelength the extinction is a dot product e . n(r). The transmittance out
 * to space is therefore
 *
 *     T(r, mu) = exp(-e . N(r, mu)),   where the column N is the integral of n along the line.
 *
 * For unit sunlight, with the sun at the cosine m(t) at the distance t along a view ray, and at
 * the cosine c with the ray itself, the radiance that arrives is
 *
 *     L = integral of V(t) [(s_air p_air(c) + s_aer p_aer(c)) T(r, m) + (s_air + s_aer) A] dt.
 *
 * V is the transmittance back to the eye, s are the scattering coefficients at r, p_air is
 * Rayleigh's phase function and p_aer is Henyey and Greenstein's with g = 0.8. A stands for all
 * light that has scattered before, and is taken to be isotropic:
 *
 *     A = G(r) m T(R, m) + k / (1 + 5 exp(-17.92 m)),
 *     G(r) = (0.3 / pi) (1 - sqrt(1 - R^2 / r^2)) / 2  T(R, 1) / T(r, 1).
 *
 * The first term is a Lambertian ground of albedo 0.3, times the part of the sphere of directions
 * that it fills, times the transmittance straight down. The second is the model's fit to the higher
 * orders of scattering in the air, with one constant k for each wavelength.
 *
 * Only m and c depend on the ray's azimuth. So each elevation has one quadrature rule, whose
 * weights hold V s dt and G, and each azimuth is four weighted sums over its nodes:
 *
 *     L = p_air sum(w_air T(r, m)) + p_aer sum(w_aer T(r, m))
 *       + sum(w_ground m T(R, m)) + sum(w_fit / (1 + 5 exp(-17.92 m))).
 *
 * The nodes are the midpoints of 64 equal segments, each taken to be homogeneous, and T is
 * bilinear in a table of 64 radii by 256 cosines. These sizes show in the result, so they are those
 * of Cycles' picture. */
#ifndef CLEAVE_COMPILE_SKY_MULTIPLE_SCATTERING_H
#define CLEAVE_COMPILE_SKY_MULTIPLE_SCATTERING_H

#include "compile/sky/atmosphere.h"

enum { SKY_WAVELENGTHS = 4, SKY_SEGMENTS = 64, SKY_TABLE_RADII = 64, SKY_TABLE_COSINES = 256 };

typedef struct MultipleScatteringSky {
    Atmosphere atmosphere;
    float transmittance[SKY_TABLE_RADII][SKY_TABLE_COSINES][SKY_WAVELENGTHS]; /* T. */
} MultipleScatteringSky;

typedef struct SkyQuadratureNode {
    double sun_base, sun_slope; /* m = sun_base + sun_slope c. */
    float table_row;            /* Its radius, counted in rows of the table. */
    struct {
        float air, aerosol, ground, fit;
    } weights[SKY_WAVELENGTHS];
} SkyQuadratureNode;

/* The rule that all view rays of one elevation share. */
typedef struct SkyQuadrature {
    SkyQuadratureNode nodes[SKY_SEGMENTS];
} SkyQuadrature;

void multiple_sky_initialize(MultipleScatteringSky *sky, Atmosphere atmosphere, int threads);

/* `up` is the view rays' cosine with the zenith. */
void multiple_sky_quadrature(const MultipleScatteringSky *sky, double up, SkyQuadrature *rule);

/* L as CIE XYZ, for the one of the rule's rays that has this cosine with the sun. */
Vec3 multiple_sky_radiance(const MultipleScatteringSky *sky, const SkyQuadrature *rule,
                           double cos_sun);

/* The irradiance at the eye from a sun at the cosine `up`. */
Vec3 multiple_sky_sunlight(const MultipleScatteringSky *sky, double up);

#endif
