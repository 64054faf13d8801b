/* What the models of the sky share. Each gives CIE XYZ, and lengths are in kilometres. */
#ifndef CLEAVE_COMPILE_SKY_ATMOSPHERE_H
#define CLEAVE_COMPILE_SKY_ATMOSPHERE_H

#include "base/vector.h"

/* A direction of view: its cosines with the zenith and with the sun. */
typedef struct ViewCosines {
    double up, sun;
} ViewCosines;

/* Air, aerosols and ozone, as x, y and z. */
typedef Vec3 Constituents;

typedef struct Atmosphere {
    double altitude;
    double sun_up; /* The sun's cosine with the zenith. */
    Constituents densities;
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

#endif
