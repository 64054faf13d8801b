/* The models of the sky. Each gives CIE XYZ. Lengths are in kilometres. */
#ifndef CLEAVE_COMPILE_SHADER_ATMOSPHERE_H
#define CLEAVE_COMPILE_SHADER_ATMOSPHERE_H

#include "base/vector.h"

/* A direction of view: its cosines with the zenith and with the sun. */
typedef struct Sight {
    double up, sunward;
} Sight;

/* Air, aerosols and ozone, as x, y and z. */
typedef Vec3 Gases;

typedef struct Atmosphere {
    double altitude;
    double sun_up; /* The sun's cosine with the zenith. */
    Gases densities;
} Atmosphere;

/* The distance from the planet's centre, `distance` along a line from `radius` at cosine `up`. */
static inline double radius_along(double radius, double up, double distance)
{
    return sqrt(radius * radius + distance * (2 * radius * up + distance));
}

/* Half the chord that such a line cuts from a shell; negative when it misses. */
static inline double half_chord(double radius, double up, double shell)
{
    const double squared = shell * shell - radius * radius * (1 - up * up);
    return squared < 0 ? -1 : sqrt(squared);
}

static inline float rayleigh_phase(double cosine)
{
    return (float)(3 / (16 * PI) * (1 + cosine * cosine));
}

/* sky_hazy.c: a fit to the sky that Cycles calls `hosek_wilkie`. */

enum { HAZY_DEGREES = 11 };

/* The weights of polynomials in a sight's height, and in its angle from the sun. */
typedef struct HazySky {
    double weights[HAZY_DEGREES][HAZY_DEGREES][3];
} HazySky;

void hazy_sky_initialize(HazySky *sky, double sun_up, double turbidity, double ground_albedo);
Vec3 hazy_sky_radiance(const HazySky *sky, Sight sight);

/* sky_single.c: light that scatters once. */

enum { SINGLE_BANDS = 21 };

typedef struct SingleSky {
    Atmosphere atmosphere;
    Gases extinction[SINGLE_BANDS];
    Vec3 sunlight[SINGLE_BANDS];
} SingleSky;

void single_sky_initialize(SingleSky *sky, Atmosphere atmosphere);
Vec3 single_sky_radiance(const SingleSky *sky, Sight sight);
Vec3 single_sky_sunlight(const SingleSky *sky, double up); /* Irradiance from a sun at `up`. */

/* sky_multiple.c: with a fit for the light that scatters again, and for that from the ground. */

enum { MULTIPLE_BANDS = 4, CLEARNESS_HEIGHTS = 64, CLEARNESS_ANGLES = 256 };

typedef struct Bands {
    float at[MULTIPLE_BANDS];
} Bands;

typedef struct MultipleSky {
    Atmosphere atmosphere;
    Bands clearness[CLEARNESS_HEIGHTS][CLEARNESS_ANGLES]; /* The transmittance out to space. */
} MultipleSky;

void multiple_sky_initialize(MultipleSky *sky, Atmosphere atmosphere);
Vec3 multiple_sky_radiance(const MultipleSky *sky, Sight sight);
Vec3 multiple_sky_sunlight(const MultipleSky *sky, double up);

#endif
