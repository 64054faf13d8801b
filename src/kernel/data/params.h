/* The scene's single values, as the kernel reads them. */
#ifndef CLEAVE_KERNEL_DATA_PARAMS_H
#define CLEAVE_KERNEL_DATA_PARAMS_H

#include "kernel/data/film.h"

/* The camera looks along its +Z. A pixel's place on the view plane is plane_origin + (x, y) x
 * pixel_step, with y counted from the top; a perspective camera's plane is at z = 1. */
typedef struct ALIGNED CameraParams {
    StoredTransform to_world;
    StoredTransform to_camera;
    uint type;
    uint width, height;
    float plane_origin[2];
    float pixel_step[2];
    float near_clip, far_clip;
    float aperture_radius, aperture_ratio, focal_distance;
    uint blades;
    float blade_rotation;
} CameraParams;

/* A path that has made `max_` bounces of a type only gathers emission. */
typedef struct IntegratorParams {
    uint seed;
    uint min_bounce, max_bounce;
    uint max_diffuse, max_glossy, max_transmission, max_volume;
    uint min_transparent, max_transparent;
    uint direct_light; /* DIRECT_LIGHT_ */
    uint reflective_caustics, refractive_caustics;
    float filter_glossy;                /* The reciprocal of the setting, or 0. */
    float clamp_direct, clamp_indirect; /* On the sum of the three channels. */
    float ao_distance;
} IntegratorParams;

typedef struct ALIGNED Params {
    ulong features;
    uint bvh_root; /* NONE in an empty scene. */
    float frame, seconds;
    CameraParams camera;
    IntegratorParams integrator;
    FilmParams film;
} Params;

#endif
