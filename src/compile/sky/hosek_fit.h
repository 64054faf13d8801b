/* Our own fit to the sky that Cycles calls `hosek_wilkie`. */
#ifndef CLEAVE_COMPILE_SKY_HOSEK_FIT_H
#define CLEAVE_COMPILE_SKY_HOSEK_FIT_H

#include "compile/sky/atmosphere.h"

enum { HOSEK_FIT_DEGREES = 11 };

/* The weights of polynomials in a view's height, and in its angle from the sun. */
typedef struct HosekFit {
    double weights[HOSEK_FIT_DEGREES][HOSEK_FIT_DEGREES][3];
} HosekFit;

void hosek_fit_initialize(HosekFit *sky, double sun_up, double turbidity, double ground_albedo);
Vec3 hosek_fit_radiance(const HosekFit *sky, ViewCosines view);

#endif
