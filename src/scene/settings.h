/* The one table of the settings of a scene and of the things in it, under Cycles' names. A row is
 * X(type, name, default, range, role). It declares the struct's member, names the setting in XML
 * and in the public API, and gives the range that both check.
 *
 * The range is ANY, NOT_NEGATIVE, POSITIVE, AT_LEAST(low) or BETWEEN(low, high), ends included.
 * The role is one of:
 *   USED       The renderer reads it.
 *   ADDED      Likewise, but it came after the first release.
 *   NO_EFFECT  It is checked and stored, and never read.
 *   WARNS      It has no effect either, and is read only to warn when it is not at its default.
 * tests/system/test_settings.py holds the code and docs/scene-format.md to these roles.
 *
 * Checkpoints hold a digest of the values in this order, so moving or removing a row makes earlier
 * checkpoints count as another scene's. A new row is ADDED: it counts only when it is not zero. */
#ifndef CLEAVE_SCENE_SETTINGS_H
#define CLEAVE_SCENE_SETTINGS_H

#include "kernel/data/enums.h"
#include "scene/field.h"

enum { MAX_IMAGE_SIDE = 65536, MAX_MOTION_STEPS = 129 };

enum { TEXTURE_CACHE_AUTO, TEXTURE_CACHE_ON, TEXTURE_CACHE_OFF };

#define INTEGRATOR_FIELDS(X)                                                                 \
    X(INT, aa_samples, "0", BETWEEN(0, 1 << 24), USED)                                       \
    X(INT, seed, "0", ANY, USED)                                                             \
    X(INT, min_bounce, "0", NOT_NEGATIVE, USED)                                              \
    X(INT, max_bounce, "7", NOT_NEGATIVE, USED)                                              \
    X(INT, max_diffuse_bounce, "7", NOT_NEGATIVE, USED)                                      \
    X(INT, max_glossy_bounce, "7", NOT_NEGATIVE, USED)                                       \
    X(INT, max_transmission_bounce, "7", NOT_NEGATIVE, USED)                                 \
    X(INT, max_volume_bounce, "7", NOT_NEGATIVE, USED)                                       \
    X(INT, transparent_min_bounce, "0", NOT_NEGATIVE, NO_EFFECT)                             \
    X(INT, transparent_max_bounce, "7", NOT_NEGATIVE, USED)                                  \
    X(ENUM, direct_light_sampling_type,                                                      \
      "*multiple_importance_sampling|forward_path_tracing|next_event_estimation", ANY, USED) \
    X(INT, ao_bounces, "0", NOT_NEGATIVE, USED)                                              \
    X(FLOAT, ao_factor, "0", ANY, USED)                                                      \
    X(FLOAT, ao_distance, "3e38", NOT_NEGATIVE, USED)                                        \
    X(FLOAT, ao_additive_factor, "0", ANY, USED)                                             \
    X(BOOL, volume_ray_marching, "false", ANY, USED)                                         \
    X(INT, volume_max_steps, "1024", AT_LEAST(1), USED)                                      \
    X(FLOAT, volume_step_rate, "1", POSITIVE, USED)                                          \
    X(BOOL, caustics_reflective, "true", ANY, USED)                                          \
    X(BOOL, caustics_refractive, "true", ANY, USED)                                          \
    X(FLOAT, filter_glossy, "0", NOT_NEGATIVE, USED)                                         \
    X(BOOL, use_direct_light, "true", ANY, WARNS)                                            \
    X(BOOL, use_indirect_light, "true", ANY, WARNS)                                          \
    X(BOOL, use_diffuse, "true", ANY, WARNS)                                                 \
    X(BOOL, use_glossy, "true", ANY, WARNS)                                                  \
    X(BOOL, use_transmission, "true", ANY, WARNS)                                            \
    X(BOOL, use_emission, "true", ANY, WARNS)                                                \
    X(FLOAT, sample_clamp_direct, "0", NOT_NEGATIVE, USED)                                   \
    X(FLOAT, sample_clamp_indirect, "10", NOT_NEGATIVE, USED)                                \
    X(BOOL, motion_blur, "false", ANY, USED)                                                 \
    X(BOOL, use_sample_subset, "false", ANY, USED)                                           \
    X(INT, sample_subset_offset, "0", NOT_NEGATIVE, USED)                                    \
    X(INT, sample_subset_length, "16777216", NOT_NEGATIVE, USED)                             \
    X(BOOL, use_adaptive_sampling, "true", ANY, USED)                                        \
    X(FLOAT, adaptive_threshold, "0.01", NOT_NEGATIVE, USED)                                 \
    X(INT, adaptive_min_samples, "0", NOT_NEGATIVE, USED)                                    \
    X(ENUM, texture_cache, "*auto|on|off", ANY, ADDED)                                       \
    X(INT, texture_limit, "0", NOT_NEGATIVE, ADDED)                                          \
    X(FLOAT, texture_resolution, "0", BETWEEN(0, 1), ADDED)                                  \
    X(BOOL, use_light_tree, "true", ANY, USED)                                               \
    X(FLOAT, light_sampling_threshold, "0", NOT_NEGATIVE, NO_EFFECT)

#define FILM_FIELDS(X)                                                             \
    X(FLOAT, exposure, "1", NOT_NEGATIVE, USED)                                    \
    X(FLOAT, pass_alpha_threshold, "0.5", ANY, USED)                               \
    X(ENUM, filter_type, "*box|gaussian|blackman_harris", ANY, USED)               \
    X(FLOAT, filter_width, "1", BETWEEN(0, 1000), USED)                            \
    X(FLOAT, mist_start, "0", ANY, USED)                                           \
    X(FLOAT, mist_depth, "100", NOT_NEGATIVE, USED)                                \
    X(FLOAT, mist_falloff, "1", ANY, USED)                                         \
    X(ENUM, cryptomatte_passes, "*none|object|material|asset|accurate", ANY, USED) \
    X(INT, cryptomatte_depth, "0", BETWEEN(0, 16), USED)                           \
    X(BOOL, use_approximate_shadow_catcher, "false", ANY, USED)                    \
    X(BOOL, use_sample_count, "false", ANY, USED)                                  \
    X(STRING, working_space, "", ANY, ADDED)                                       \
    X(FLOATS, working_matrix, "", ANY, ADDED)                                      \
    X(BOOL, guides_at_first_surface, "false", ANY, ADDED)                          \
    X(BOOL, guides_by_lobe_type, "false", ANY, ADDED)

/* A view plane or border whose sides are all zero is the whole image. */
#define CAMERA_FIELDS(X)                                                          \
    X(INT, width, "1024", BETWEEN(1, MAX_IMAGE_SIDE), USED)                       \
    X(INT, height, "512", BETWEEN(1, MAX_IMAGE_SIDE), USED)                       \
    X(TRANSFORM, matrix, "", ANY, USED)                                           \
    X(ENUM, camera_type, "*perspective|orthograph|panorama", ANY, USED)           \
    X(FLOAT, fov, "0.78539816", ANY, USED)                                        \
    X(FLOAT, nearclip, "1e-5", NOT_NEGATIVE, USED)                                \
    X(FLOAT, farclip, "1e5", POSITIVE, USED)                                      \
    X(FLOAT, viewplane_left, "0", ANY, USED)                                      \
    X(FLOAT, viewplane_right, "0", ANY, USED)                                     \
    X(FLOAT, viewplane_bottom, "0", ANY, USED)                                    \
    X(FLOAT, viewplane_top, "0", ANY, USED)                                       \
    X(FLOAT, border_left, "0", ANY, USED)                                         \
    X(FLOAT, border_right, "0", ANY, USED)                                        \
    X(FLOAT, border_bottom, "0", ANY, USED)                                       \
    X(FLOAT, border_top, "0", ANY, USED)                                          \
    X(FLOAT, aperturesize, "0", NOT_NEGATIVE, USED)                               \
    X(FLOAT, focaldistance, "10", NOT_NEGATIVE, USED)                             \
    X(INT, blades, "0", BETWEEN(0, 1024), USED)                                   \
    X(FLOAT, bladesrotation, "0", ANY, USED)                                      \
    X(FLOAT, aperture_ratio, "1", POSITIVE, USED)                                 \
    X(FLOAT, shuttertime, "1", ANY, NO_EFFECT)                                    \
    X(ENUM, motion_position, "start|*center|end", ANY, NO_EFFECT)                 \
    X(ENUM, rolling_shutter_type, "*none|top", ANY, USED)                         \
    X(FLOAT, rolling_shutter_duration, "0.1", BETWEEN(0, 1), USED)                \
    X(FLOATS, shutter_curve, "", ANY, USED)                                       \
    X(TRANSFORMS, motion, "", ANY, USED)                                          \
    X(BOOL, use_perspective_motion, "false", ANY, USED)                           \
    X(FLOAT, fov_pre, "0.78539816", ANY, USED)                                    \
    X(FLOAT, fov_post, "0.78539816", ANY, USED)                                   \
    X(ENUM, panorama_type,                                                        \
      "*equirectangular|equiangular_cubemap_face|mirrorball|fisheye_equidistant|" \
      "fisheye_equisolid|fisheye_lens_polynomial|panorama_central_cylindrical",   \
      ANY, USED)                                                                  \
    X(FLOAT, fisheye_fov, "3.14159265", POSITIVE, USED)                           \
    X(FLOAT, fisheye_lens, "10.5", POSITIVE, USED)                                \
    X(FLOAT, latitude_min, "-1.57079633", ANY, USED)                              \
    X(FLOAT, latitude_max, "1.57079633", ANY, USED)                               \
    X(FLOAT, longitude_min, "-3.14159265", ANY, USED)                             \
    X(FLOAT, longitude_max, "3.14159265", ANY, USED)                              \
    X(FLOAT, fisheye_polynomial_k0, "0", ANY, USED)                               \
    X(FLOAT, fisheye_polynomial_k1, "0", ANY, USED)                               \
    X(FLOAT, fisheye_polynomial_k2, "0", ANY, USED)                               \
    X(FLOAT, fisheye_polynomial_k3, "0", ANY, USED)                               \
    X(FLOAT, fisheye_polynomial_k4, "0", ANY, USED)                               \
    X(FLOAT, central_cylindrical_range_u_min, "-3.14159265", ANY, USED)           \
    X(FLOAT, central_cylindrical_range_u_max, "3.14159265", ANY, USED)            \
    X(FLOAT, central_cylindrical_range_v_min, "-1", ANY, USED)                    \
    X(FLOAT, central_cylindrical_range_v_max, "1", ANY, USED)                     \
    X(FLOATS, bake_points, "", ANY, USED)                                         \
    X(ENUM, bake_view, "*normal|camera|world", ANY, USED)                         \
    X(FLOAT, sensorwidth, "0.036", POSITIVE, USED)                                \
    X(FLOAT, sensorheight, "0.024", POSITIVE, USED)                               \
    X(FLOAT, offscreen_dicing_scale, "1", ANY, USED)                              \
    X(ENUM, stereo_eye, "*none|left|right", ANY, ADDED)                           \
    X(FLOAT, interocular_distance, "0.065", ANY, ADDED)                           \
    X(FLOAT, convergence_distance, "1.95", NOT_NEGATIVE, ADDED)                   \
    X(BOOL, use_pole_merge, "false", ANY, ADDED)                                  \
    X(FLOAT, pole_merge_angle_from, "1.04719755", ANY, ADDED)                     \
    X(FLOAT, pole_merge_angle_to, "1.30899694", ANY, ADDED)                       \
    X(TRANSFORMS, dicing_matrix, "", ANY, ADDED)                                  \
    X(FLOATS, dicing_viewplane, "", ANY, ADDED)                                   \
    X(ENUM, dicing_camera_type, "*perspective|orthograph|panorama", ANY, ADDED)   \
    X(INT, dicing_width, "0", NOT_NEGATIVE, ADDED)                                \
    X(INT, dicing_height, "0", NOT_NEGATIVE, ADDED)

#define BACKGROUND_FIELDS(X)                                  \
    X(BOOL, use_shader, "true", ANY, USED)                    \
    X(UINT, visibility, "4294967295", ANY, USED)              \
    X(BOOL, transparent, "false", ANY, USED)                  \
    X(BOOL, transparent_glass, "false", ANY, USED)            \
    X(FLOAT, transparent_roughness_threshold, "0", ANY, USED) \
    X(STRING, lightgroup, "", ANY, USED)

/* `angle` is a spot's cone or a sun's diameter; negative stands for that type's default. */
#define LIGHT_FIELDS(X)                                                 \
    X(STRING, name, "", ANY, USED)                                      \
    X(ENUM, light_type, "*point|sun|background|area|spot", ANY, USED)   \
    X(TRANSFORM, tfm, "", ANY, USED)                                    \
    X(COLOR, strength, "1 1 1", ANY, USED)                              \
    X(BOOL, cast_shadow, "true", ANY, USED)                             \
    X(BOOL, use_mis, "false", ANY, USED)                                \
    X(INT, max_bounces, "1024", NOT_NEGATIVE, USED)                     \
    X(BOOL, is_enabled, "true", ANY, USED)                              \
    X(BOOL, normalize, "true", ANY, USED)                               \
    X(FLOAT, radius, "0", NOT_NEGATIVE, USED)                           \
    X(BOOL, is_sphere, "true", ANY, USED)                               \
    X(FLOAT, angle, "-1", NOT_NEGATIVE, USED)                           \
    X(FLOAT, smooth, "0", NOT_NEGATIVE, USED)                           \
    X(FLOAT, sizeu, "1", NOT_NEGATIVE, USED)                            \
    X(FLOAT, sizev, "1", NOT_NEGATIVE, USED)                            \
    X(BOOL, ellipse, "false", ANY, USED)                                \
    X(FLOAT, spread, "3.14159265", NOT_NEGATIVE, USED)                  \
    X(BOOL, is_portal, "false", ANY, USED)                              \
    X(INT, map_resolution, "0", BETWEEN(0, MAX_IMAGE_SIDE), USED)       \
    X(UINT, visibility, "4294967294", ANY, USED)                        \
    X(BOOL, is_shadow_catcher, "true", ANY, USED)                       \
    X(UINT, random_id, "0", ANY, USED)                                  \
    X(STRING, lightgroup, "", ANY, USED)                                \
    X(UINT64, light_set_membership, "18446744073709551615", ANY, USED)  \
    X(UINT64, shadow_set_membership, "18446744073709551615", ANY, USED) \
    X(BOOL, use_caustics, "false", ANY, ADDED)

#define OBJECT_FIELDS(X)                                                \
    X(STRING, name, "", ANY, USED)                                      \
    X(TRANSFORM, tfm, "", ANY, USED)                                    \
    X(UINT, visibility, "4294967295", ANY, USED)                        \
    X(COLOR, color, "0 0 0", ANY, USED)                                 \
    X(FLOAT, alpha, "0", ANY, USED)                                     \
    X(UINT, random_id, "0", ANY, USED)                                  \
    X(INT, pass_id, "0", ANY, USED)                                     \
    X(BOOL, use_holdout, "false", ANY, USED)                            \
    X(VECTOR, dupli_generated, "0 0 0", ANY, USED)                      \
    X(VECTOR, dupli_uv, "0 0 0", ANY, USED)                             \
    X(TRANSFORMS, motion, "", ANY, USED)                                \
    X(FLOAT, shadow_terminator_shading_offset, "0", ANY, USED)          \
    X(FLOAT, shadow_terminator_geometry_offset, "0.1", ANY, USED)       \
    X(STRING, asset_name, "", ANY, USED)                                \
    X(BOOL, is_shadow_catcher, "false", ANY, USED)                      \
    X(BOOL, is_bake_target, "false", ANY, USED)                         \
    X(FLOAT, ao_distance, "0", NOT_NEGATIVE, USED)                      \
    X(STRING, lightgroup, "", ANY, USED)                                \
    X(UINT, receiver_light_set, "0", BETWEEN(0, 63), USED)              \
    X(UINT64, light_set_membership, "18446744073709551615", ANY, USED)  \
    X(UINT, blocker_shadow_set, "0", BETWEEN(0, 63), USED)              \
    X(UINT64, shadow_set_membership, "18446744073709551615", ANY, USED) \
    X(BOOL, is_caustics_caster, "false", ANY, ADDED)                    \
    X(BOOL, is_caustics_receiver, "false", ANY, ADDED)

#define SHADER_FIELDS(X)                                                                         \
    X(STRING, name, "", ANY, USED)                                                               \
    X(ENUM, emission_sampling_method, "none|*auto|front|back|front_back", ANY, USED)             \
    X(BOOL, use_transparent_shadow, "true", ANY, USED)                                           \
    X(BOOL, use_bump_map_correction, "true", ANY, USED)                                          \
    X(ENUM, volume_sampling_method, "distance|equiangular|*multiple_importance", ANY, NO_EFFECT) \
    X(ENUM, volume_interpolation_method, "*linear|cubic", ANY, USED)                             \
    X(FLOAT, volume_step_rate, "1", POSITIVE, USED)                                              \
    X(ENUM, displacement_method, "*bump|true|both", ANY, USED)                                   \
    X(INT, pass_id, "0", ANY, USED)

#define DECLARE_FIELD(type, name, ...) Field##type name;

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

typedef struct SettingRange {
    double low, high;
} SettingRange;

/* `field` must point into a table of settings: it cannot be a copy, or a node's socket. */
SettingRange setting_range(const Field *field);

#endif
