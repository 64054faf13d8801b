/* The settings of a scene and of the things in it, under Cycles' names. Each list is written once
 * as X(type, name, default) and gives both the struct and its table of fields. */
#ifndef CLEAVE_SCENE_SETTINGS_H
#define CLEAVE_SCENE_SETTINGS_H

#include "kernel/data/choices.h"
#include "scene/field.h"

#define INTEGRATOR_FIELDS(X)                                                      \
    X(INT, aa_samples, "0")                                                       \
    X(INT, seed, "0")                                                             \
    X(INT, min_bounce, "0")                                                       \
    X(INT, max_bounce, "7")                                                       \
    X(INT, max_diffuse_bounce, "7")                                               \
    X(INT, max_glossy_bounce, "7")                                                \
    X(INT, max_transmission_bounce, "7")                                          \
    X(INT, max_volume_bounce, "7")                                                \
    X(INT, transparent_min_bounce, "0")                                           \
    X(INT, transparent_max_bounce, "7")                                           \
    X(ENUM, direct_light_sampling_type,                                           \
      "*multiple_importance_sampling|forward_path_tracing|next_event_estimation") \
    X(INT, ao_bounces, "0")                                                       \
    X(FLOAT, ao_factor, "0")                                                      \
    X(FLOAT, ao_distance, "3e38")                                                 \
    X(FLOAT, ao_additive_factor, "0")                                             \
    X(BOOL, volume_ray_marching, "false")                                         \
    X(INT, volume_max_steps, "1024")                                              \
    X(FLOAT, volume_step_rate, "1")                                               \
    X(BOOL, caustics_reflective, "true")                                          \
    X(BOOL, caustics_refractive, "true")                                          \
    X(FLOAT, filter_glossy, "0")                                                  \
    X(BOOL, use_direct_light, "true")                                             \
    X(BOOL, use_indirect_light, "true")                                           \
    X(BOOL, use_diffuse, "true")                                                  \
    X(BOOL, use_glossy, "true")                                                   \
    X(BOOL, use_transmission, "true")                                             \
    X(BOOL, use_emission, "true")                                                 \
    X(FLOAT, sample_clamp_direct, "0")                                            \
    X(FLOAT, sample_clamp_indirect, "10")                                         \
    X(BOOL, motion_blur, "false")                                                 \
    X(BOOL, use_sample_subset, "false")                                           \
    X(INT, sample_subset_offset, "0")                                             \
    X(INT, sample_subset_length, "16777216")                                      \
    X(BOOL, use_adaptive_sampling, "true")                                        \
    X(FLOAT, adaptive_threshold, "0.01")                                          \
    X(INT, adaptive_min_samples, "0")                                             \
    X(BOOL, use_light_tree, "true")                                               \
    X(FLOAT, light_sampling_threshold, "0")

#define FILM_FIELDS(X)                                                  \
    X(FLOAT, exposure, "1")                                             \
    X(FLOAT, pass_alpha_threshold, "0.5")                               \
    X(ENUM, filter_type, "*box|gaussian|blackman_harris")               \
    X(FLOAT, filter_width, "1")                                         \
    X(FLOAT, mist_start, "0")                                           \
    X(FLOAT, mist_depth, "100")                                         \
    X(FLOAT, mist_falloff, "1")                                         \
    X(ENUM, cryptomatte_passes, "*none|object|material|asset|accurate") \
    X(INT, cryptomatte_depth, "0")                                      \
    X(BOOL, use_approximate_shadow_catcher, "false")                    \
    X(BOOL, use_sample_count, "false")

/* A view plane or border whose sides are all zero is the whole picture. */
#define CAMERA_FIELDS(X)                                                          \
    X(INT, width, "1024")                                                         \
    X(INT, height, "512")                                                         \
    X(TRANSFORM, matrix, "")                                                      \
    X(ENUM, camera_type, "*perspective|orthograph|panorama")                      \
    X(FLOAT, fov, "0.78539816")                                                   \
    X(FLOAT, nearclip, "1e-5")                                                    \
    X(FLOAT, farclip, "1e5")                                                      \
    X(FLOAT, viewplane_left, "0")                                                 \
    X(FLOAT, viewplane_right, "0")                                                \
    X(FLOAT, viewplane_bottom, "0")                                               \
    X(FLOAT, viewplane_top, "0")                                                  \
    X(FLOAT, border_left, "0")                                                    \
    X(FLOAT, border_right, "0")                                                   \
    X(FLOAT, border_bottom, "0")                                                  \
    X(FLOAT, border_top, "0")                                                     \
    X(FLOAT, aperturesize, "0")                                                   \
    X(FLOAT, focaldistance, "10")                                                 \
    X(INT, blades, "0")                                                           \
    X(FLOAT, bladesrotation, "0")                                                 \
    X(FLOAT, aperture_ratio, "1")                                                 \
    X(FLOAT, shuttertime, "1")                                                    \
    X(ENUM, motion_position, "start|*center|end")                                 \
    X(ENUM, rolling_shutter_type, "*none|top")                                    \
    X(FLOAT, rolling_shutter_duration, "0.1")                                     \
    X(FLOATS, shutter_curve, "")                                                  \
    X(TRANSFORMS, motion, "")                                                     \
    X(BOOL, use_perspective_motion, "false")                                      \
    X(FLOAT, fov_pre, "0.78539816")                                               \
    X(FLOAT, fov_post, "0.78539816")                                              \
    X(ENUM, panorama_type,                                                        \
      "*equirectangular|equiangular_cubemap_face|mirrorball|fisheye_equidistant|" \
      "fisheye_equisolid|fisheye_lens_polynomial|panorama_central_cylindrical")   \
    X(FLOAT, fisheye_fov, "3.14159265")                                           \
    X(FLOAT, fisheye_lens, "10.5")                                                \
    X(FLOAT, latitude_min, "-1.57079633")                                         \
    X(FLOAT, latitude_max, "1.57079633")                                          \
    X(FLOAT, longitude_min, "-3.14159265")                                        \
    X(FLOAT, longitude_max, "3.14159265")                                         \
    X(FLOAT, fisheye_polynomial_k0, "0")                                          \
    X(FLOAT, fisheye_polynomial_k1, "0")                                          \
    X(FLOAT, fisheye_polynomial_k2, "0")                                          \
    X(FLOAT, fisheye_polynomial_k3, "0")                                          \
    X(FLOAT, fisheye_polynomial_k4, "0")                                          \
    X(FLOAT, central_cylindrical_range_u_min, "-3.14159265")                      \
    X(FLOAT, central_cylindrical_range_u_max, "3.14159265")                       \
    X(FLOAT, central_cylindrical_range_v_min, "-1")                               \
    X(FLOAT, central_cylindrical_range_v_max, "1")                                \
    X(FLOATS, bake_points, "")                                                    \
    X(ENUM, bake_view, "*normal|camera|world")                                    \
    X(FLOAT, sensorwidth, "0.036")                                                \
    X(FLOAT, sensorheight, "0.024")                                               \
    X(FLOAT, offscreen_dicing_scale, "1")

#define BACKGROUND_FIELDS(X)                       \
    X(BOOL, use_shader, "true")                    \
    X(UINT, visibility, "4294967295")              \
    X(BOOL, transparent, "false")                  \
    X(BOOL, transparent_glass, "false")            \
    X(FLOAT, transparent_roughness_threshold, "0") \
    X(STRING, lightgroup, "")

/* `angle` is a spot's cone or a sun's diameter; negative stands for that type's default. */
#define LIGHT_FIELDS(X)                                     \
    X(STRING, name, "")                                     \
    X(ENUM, light_type, "*point|sun|background|area|spot")  \
    X(TRANSFORM, tfm, "")                                   \
    X(COLOR, strength, "1 1 1")                             \
    X(BOOL, cast_shadow, "true")                            \
    X(BOOL, use_mis, "false")                               \
    X(INT, max_bounces, "1024")                             \
    X(BOOL, is_enabled, "true")                             \
    X(BOOL, normalize, "true")                              \
    X(FLOAT, radius, "0")                                   \
    X(BOOL, is_sphere, "true")                              \
    X(FLOAT, angle, "-1")                                   \
    X(FLOAT, smooth, "0")                                   \
    X(FLOAT, sizeu, "1")                                    \
    X(FLOAT, sizev, "1")                                    \
    X(BOOL, ellipse, "false")                               \
    X(FLOAT, spread, "3.14159265")                          \
    X(BOOL, is_portal, "false")                             \
    X(INT, map_resolution, "0")                             \
    X(UINT, visibility, "4294967294")                       \
    X(BOOL, is_shadow_catcher, "true")                      \
    X(UINT, random_id, "0")                                 \
    X(STRING, lightgroup, "")                               \
    X(UINT64, light_set_membership, "18446744073709551615") \
    X(UINT64, shadow_set_membership, "18446744073709551615")

#define OBJECT_FIELDS(X)                                    \
    X(STRING, name, "")                                     \
    X(TRANSFORM, tfm, "")                                   \
    X(UINT, visibility, "4294967295")                       \
    X(COLOR, color, "0 0 0")                                \
    X(FLOAT, alpha, "0")                                    \
    X(UINT, random_id, "0")                                 \
    X(INT, pass_id, "0")                                    \
    X(BOOL, use_holdout, "false")                           \
    X(VECTOR, dupli_generated, "0 0 0")                     \
    X(VECTOR, dupli_uv, "0 0 0")                            \
    X(TRANSFORMS, motion, "")                               \
    X(FLOAT, shadow_terminator_shading_offset, "0")         \
    X(FLOAT, shadow_terminator_geometry_offset, "0.1")      \
    X(STRING, asset_name, "")                               \
    X(BOOL, is_shadow_catcher, "false")                     \
    X(BOOL, is_bake_target, "false")                        \
    X(FLOAT, ao_distance, "0")                              \
    X(STRING, lightgroup, "")                               \
    X(UINT, receiver_light_set, "0")                        \
    X(UINT64, light_set_membership, "18446744073709551615") \
    X(UINT, blocker_shadow_set, "0")                        \
    X(UINT64, shadow_set_membership, "18446744073709551615")

#define SHADER_FIELDS(X)                                                         \
    X(STRING, name, "")                                                          \
    X(ENUM, emission_sampling_method, "none|*auto|front|back|front_back")        \
    X(BOOL, use_transparent_shadow, "true")                                      \
    X(BOOL, use_bump_map_correction, "true")                                     \
    X(ENUM, volume_sampling_method, "distance|equiangular|*multiple_importance") \
    X(ENUM, volume_interpolation_method, "*linear|cubic")                        \
    X(FLOAT, volume_step_rate, "1")                                              \
    X(ENUM, displacement_method, "*bump|true|both")                              \
    X(INT, pass_id, "0")

#define DECLARE_FIELD(type, name, initial) Field##type name;

typedef struct Integrator {
    INTEGRATOR_FIELDS(DECLARE_FIELD)
} Integrator;

typedef struct FilmSettings {
    FILM_FIELDS(DECLARE_FIELD)
} FilmSettings;

typedef struct Camera {
    CAMERA_FIELDS(DECLARE_FIELD)
} Camera;

typedef struct Background {
    BACKGROUND_FIELDS(DECLARE_FIELD)
} Background;

extern const FieldTable integrator_fields, film_fields, camera_fields, background_fields;

#endif
