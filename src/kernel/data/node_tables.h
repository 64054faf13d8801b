/* The layouts of the tables that the compiler works out for some nodes. They are in `programs`. */
#ifndef CLEAVE_KERNEL_DATA_NODE_TABLES_H
#define CLEAVE_KERNEL_DATA_NODE_TABLES_H

#include "kernel/data/scalars.h"

/* Colours, evenly spaced in the reciprocal of the temperature from the hottest, in kelvin. */
enum { BLACKBODY_SAMPLES = 256 };
#define BLACKBODY_HOTTEST 12000.0f
#define BLACKBODY_COOLEST 800.0f

/* Colours, evenly spaced in nanometres. */
enum { WAVELENGTH_SAMPLES = 81 };
#define SHORTEST_WAVELENGTH 380.0f
#define LONGEST_WAVELENGTH 780.0f

/* The entries for each channel of the thin film's table, which ends the albedo tables. */
enum { FILM_STEPS = 512 };

/* How texels are made linear before they are filtered. An image's `decoding` is its offset plus
 * one. The colours of a curve or of a cube follow. */
typedef struct TexelDecoding {
    uint is_associated; /* The texels' colours are multiplied by alpha. */
    uint curve_count, cube_side;
    float curve_start, curve_scale; /* They take a value to between 0 and 1. */
} TexelDecoding;

/* A cube holds asinh(colour / this), since the inverse of a view is nearly exponential. */
#define CUBE_LINEAR_RANGE 0.02f

/* A sky is symmetrical about the sun, so its columns run from the sun's side to the opposite one.
 * Its rows are evenly spaced in the signed square root of the elevation, from the bottom. */
enum { SKY_ROWS = 256, SKY_COLUMNS = 128 };

/* Its colours follow. */
typedef struct SkyHeader {
    Stored3 sun;         /* Its direction. */
    float sun_radius;    /* In radians; 0 when it has no disc. */
    Stored3 bottom, top; /* The disc's radiance there, before darkening towards its edge. */
    float horizon;       /* The sine of the elevation below which the ground hides the sun. */
} SkyHeader;

/* A lamp's profile is the counts of its horizontal and of its vertical angles, those angles in
 * radians, and then the intensities, a horizontal angle at a time. */
enum { IES_COUNTS = 2 };

#endif
