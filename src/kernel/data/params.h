/* The scene's single values, as the kernel reads them. */
#ifndef CLEAVE_KERNEL_DATA_PARAMS_H
#define CLEAVE_KERNEL_DATA_PARAMS_H

#include "kernel/data/features.h"
#include "kernel/data/film.h"
#include "kernel/data/light.h"
#include "kernel/data/texture_tiles.h"
#include "kernel/data/volume.h"

/* `camera_tables` is two inverse distributions: the pixel filter's offset, then the time. */
enum { CAMERA_TABLE_SIZE = 1025 };

/* The camera looks along its +Z. A pixel's place on the view plane is plane_origin + (x, y) x
 * pixel_step, with y counted from the top; a perspective camera's plane is at z = 1. */
typedef struct ALIGNED CameraParams {
    StoredTransform to_world;
    StoredTransform to_camera;
    uint type;
    uint width, height;
    float plane_origin[2];
    float pixel_step[2];
    float nearclip, farclip;
    float aperturesize, aperture_ratio, focaldistance;
    uint blades;
    float bladesrotation;
    float orthographic_pixel; /* Its width in the world. */
    uint panorama_type;
    float panorama_range[4]; /* Longitude or angle at u = 0 and 1; latitude or height at v. */
    float fisheye_fov, fisheye_lens, fisheye_polynomial[5];
    float sensorwidth, sensorheight;
    uint motion, motion_steps;  /* Its run of `motion_keys`. */
    float zoom_start, zoom_end; /* The view plane's scale as the shutter opens and closes. */
    uint motion_blur;           /* Motion is blurred, so rays need a time. */
    float rolling_shutter;      /* The share of the shutter time that a row is exposed; else 1. */
    /* Spherical stereo. The eye's offset to the right is 0 without it. */
    float eye_offset;
    float convergence; /* The reciprocal of the distance at which the eyes' rays meet. */
    float pole_merge_start, pole_merge_scale; /* They take an altitude to 0 to 1. */
} CameraParams;

/* A path that has made `max_` bounces of a type only gathers emission. */
typedef struct IntegratorParams {
    uint seed;
    uint min_bounce, max_bounce;
    uint max_diffuse_bounce, max_glossy_bounce, max_transmission_bounce, max_volume_bounce;
    uint transparent_max_bounce;
    uint late_roulette; /* A path that loses at roulette still gathers emission along one ray. */
    uint direct_light_sampling_type; /* DIRECT_LIGHT_ */
    uint caustics_reflective, caustics_refractive;
    float filter_glossy;                              /* The reciprocal of the setting, or 0. */
    float sample_clamp_direct, sample_clamp_indirect; /* On the sum of the three channels. */
    uint ao_bounces; /* After these, ambient light stands in for the rest; 0 is never. */
    uint volume_ray_marching, volume_max_steps;
    float ao_distance, ao_factor, ao_additive_factor;
    uint guides_at_first_surface; /* The denoiser's guides follow no reflection. */
    uint guides_by_lobe_type; /* Their specular albedo is that of glossy lobes, however rough. */
} IntegratorParams;

typedef struct ALIGNED Params {
    ulong features;
    VolumeStack camera_volumes; /* What every camera ray starts in. */
    uint bvh_root;              /* NONE in an empty scene. */
    uint any_hit_flags; /* A ray with one of these is over at whichever opaque surface it meets. */
    uint volume_count;
    uint shader_count;
    uint surface_keys[SURFACE_CLASSES + 1]; /* Where each class's start, and the last ends. */
    uint node_keys, first_ray_key; /* Of shaders. Those that trace rays have the last ones. */
    float frame, seconds;
    CameraParams camera;
    IntegratorParams integrator;
    LightParams lights;
    WorldParams world;
    FilmParams film;
    uint volume_low_bits; /* See volume_set.h. */
    TileCacheParams tile_cache;
    RivalLights rival_lights;
} Params;

#endif
