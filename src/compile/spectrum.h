/* From spectra to colours, and the tables of the nodes that need that. */
#ifndef CLEAVE_COMPILE_SPECTRUM_H
#define CLEAVE_COMPILE_SPECTRUM_H

#include "base/array.h"
#include "base/vector.h"

/* The CIE 1931 observer's X, Y and Z, at a multiple of 5 from 380 to 780 nanometres. */
Vec3 observer_at(float nanometres);

/* Linear, with Rec. 709's primaries. */
Vec3 xyz_to_rgb(Vec3 xyz);

/* In W / (m^2 sr nm). */
double planck_radiance(double nanometres, double kelvin);

/* Each appends the table that kernel/data/node_tables.h describes. */
bool blackbody_table(FloatArray *table, Error *error);
bool wavelength_table(FloatArray *table, Error *error);

#endif
