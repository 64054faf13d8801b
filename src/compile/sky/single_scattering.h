/* The sky of sunlight that scatters once in the atmosphere. */
#ifndef CLEAVE_COMPILE_SKY_SINGLE_SCATTERING_H
#define CLEAVE_COMPILE_SKY_SINGLE_SCATTERING_H

#include "compile/sky/atmosphere.h"

enum { SINGLE_BANDS = 21 };

typedef struct SingleScatteringSky {
    Atmosphere atmosphere;
    Constituents extinction[SINGLE_BANDS];
    Vec3 sunlight[SINGLE_BANDS];
} SingleScatteringSky;

void single_sky_initialize(SingleScatteringSky *sky, Atmosphere atmosphere);
Vec3 single_sky_radiance(const SingleScatteringSky *sky, ViewCosines view);
Vec3 single_sky_sunlight(const SingleScatteringSky *sky,
                         double up); /* Irradiance from a sun at `up`. */

#endif
