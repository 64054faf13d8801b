/* The sockets of the texture nodes. list.h explains the notation. */
#ifndef CLEAVE_KERNEL_DATA_NODES_TEXTURES_H
#define CLEAVE_KERNEL_DATA_NODES_TEXTURES_H

#define TEXTURE_MAPPING(X)                                 \
    X(SETTING, VECTOR, tex_mapping_translation, "0 0 0")   \
    X(SETTING, VECTOR, tex_mapping_rotation, "0 0 0")      \
    X(SETTING, VECTOR, tex_mapping_scale, "1 1 1")         \
    X(SETTING, ENUM, tex_mapping_x_mapping, "none|*x|y|z") \
    X(SETTING, ENUM, tex_mapping_y_mapping, "none|x|*y|z") \
    X(SETTING, ENUM, tex_mapping_z_mapping, "none|x|y|*z") \
    X(SETTING, ENUM, tex_mapping_type, "point|*texture|vector|normal")

/* In place of those that `colorspace` has. */
#define COLOR_DECODING(X)              \
    X(ADDED, VECTORS, color_curve, "") \
    X(ADDED, VECTORS, color_cube, "")  \
    X(ADDED, FLOATS, color_matrix, "")

#define IMAGE_TEXTURE_SOCKETS(X)                                                        \
    TEXTURE_MAPPING(X)                                                                  \
    X(SETTING, STRING, filename, "")                                                    \
    X(SETTING, STRING, colorspace, "")                                                  \
    COLOR_DECODING(X)                                                                   \
    X(SETTING, ENUM, alpha_type, "*auto|unassociated|associated|channel_packed|ignore") \
    X(PARAMETER, ENUM, interpolation, "closest|*linear|cubic|smart")                    \
    X(PARAMETER, ENUM, extension, "*periodic|clamp|black|mirror")                       \
    X(PARAMETER, ENUM, projection, "*flat|box|sphere|tube")                             \
    X(PARAMETER, FLOAT, projection_blend, "0")                                          \
    X(SETTING, FLOATS, tiles, "")                                                       \
    X(SETTING, BOOL, animated, "false")                                                 \
    X(IMPLICIT, VECTOR, vector, FROM_UV)                                                \
    X(OUTPUT, COLOR, color, "")                                                         \
    X(OUTPUT, FLOAT, alpha, "")                                                         \
    X(EXTRA, UINT, texture, "")                                                         \
    X(EXTRA, UINT, tile_count, "")                                                      \
    X(EXTRA, UINT, unassociate, "")                                                     \
    X(EXTRA, VECTOR, box_weights, "")                                                   \
    X(EXTRA, UINT, decoding, "")                                                        \
    X(EXTRA, VECTOR, absent_color, "")                                                  \
    X(EXTRA, VECTOR, spread, "")

#define ENVIRONMENT_TEXTURE_SOCKETS(X)                                                  \
    TEXTURE_MAPPING(X)                                                                  \
    X(SETTING, STRING, filename, "")                                                    \
    X(SETTING, STRING, colorspace, "")                                                  \
    COLOR_DECODING(X)                                                                   \
    X(SETTING, ENUM, alpha_type, "*auto|unassociated|associated|channel_packed|ignore") \
    X(PARAMETER, ENUM, interpolation, "closest|*linear|cubic|smart")                    \
    X(PARAMETER, ENUM, projection, "*equirectangular|mirror_ball")                      \
    X(SETTING, BOOL, animated, "false")                                                 \
    X(IMPLICIT, VECTOR, vector, FROM_POSITION)                                          \
    X(OUTPUT, COLOR, color, "")                                                         \
    X(OUTPUT, FLOAT, alpha, "")

#define SKY_TEXTURE_SOCKETS(X)                                                                 \
    TEXTURE_MAPPING(X)                                                                         \
    X(SETTING, ENUM, sky_type, "preetham|hosek_wilkie|single_scattering|*multiple_scattering") \
    X(SETTING, BOOL, sun_disc, "true")                                                         \
    X(SETTING, FLOAT, sun_size, "0.00951204")                                                  \
    X(SETTING, FLOAT, sun_intensity, "1")                                                      \
    X(SETTING, FLOAT, sun_elevation, "0.26179939")                                             \
    X(SETTING, FLOAT, sun_rotation, "0")                                                       \
    X(SETTING, FLOAT, altitude, "100")                                                         \
    X(SETTING, FLOAT, air_density, "1")                                                        \
    X(SETTING, FLOAT, aerosol_density, "1")                                                    \
    X(SETTING, FLOAT, ozone_density, "1")                                                      \
    X(SETTING, VECTOR, sun_direction, "0 0 1")                                                 \
    X(SETTING, FLOAT, turbidity, "2.2")                                                        \
    X(SETTING, FLOAT, ground_albedo, "0.3")                                                    \
    X(IMPLICIT, VECTOR, vector, FROM_GENERATED)                                                \
    X(OUTPUT, COLOR, color, "")                                                                \
    X(EXTRA, UINT, table, "")

#define GRADIENT_TEXTURE_SOCKETS(X)                                          \
    TEXTURE_MAPPING(X)                                                       \
    X(PARAMETER, ENUM, gradient_type,                                        \
      "*linear|quadratic|easing|diagonal|radial|quadratic_sphere|spherical") \
    X(IMPLICIT, VECTOR, vector, FROM_GENERATED)                              \
    X(OUTPUT, COLOR, color, "")                                              \
    X(OUTPUT, FLOAT, fac, "")

#define NOISE_TEXTURE_SOCKETS(X)                                                  \
    TEXTURE_MAPPING(X)                                                            \
    X(PARAMETER, ENUM, dimensions, "1D|2D|*3D|4D")                                \
    X(PARAMETER, ENUM, type,                                                      \
      "multifractal|*fBM|hybrid_multifractal|ridged_multifractal|hetero_terrain") \
    X(PARAMETER, BOOL, use_normalize, "true")                                     \
    X(IMPLICIT, VECTOR, vector, FROM_GENERATED)                                   \
    X(INPUT, FLOAT, w, "0")                                                       \
    X(INPUT, FLOAT, scale, "1")                                                   \
    X(INPUT, FLOAT, detail, "2")                                                  \
    X(INPUT, FLOAT, roughness, "0.5")                                             \
    X(INPUT, FLOAT, lacunarity, "2")                                              \
    X(INPUT, FLOAT, offset, "0")                                                  \
    X(INPUT, FLOAT, gain, "1")                                                    \
    X(INPUT, FLOAT, distortion, "0")                                              \
    X(OUTPUT, FLOAT, fac, "")                                                     \
    X(OUTPUT, COLOR, color, "")

#define GABOR_TEXTURE_SOCKETS(X)                                \
    TEXTURE_MAPPING(X)                                          \
    X(PARAMETER, ENUM, type, "*2D|3D")                          \
    X(IMPLICIT, VECTOR, vector, FROM_GENERATED)                 \
    X(INPUT, FLOAT, scale, "5")                                 \
    X(INPUT, FLOAT, frequency, "2")                             \
    X(INPUT, FLOAT, anisotropy, "1")                            \
    X(INPUT, FLOAT, orientation_2d, "0.78539816")               \
    X(INPUT, VECTOR, orientation_3d, "1.41421356 1.41421356 0") \
    X(OUTPUT, FLOAT, value, "")                                 \
    X(OUTPUT, FLOAT, phase, "")                                 \
    X(OUTPUT, FLOAT, intensity, "")

#define VORONOI_TEXTURE_SOCKETS(X)                                                   \
    TEXTURE_MAPPING(X)                                                               \
    X(PARAMETER, ENUM, dimensions, "1D|2D|*3D|4D")                                   \
    X(PARAMETER, ENUM, metric, "*euclidean|manhattan|chebychev|minkowski")           \
    X(PARAMETER, ENUM, feature, "*f1|f2|smooth_f1|distance_to_edge|n_sphere_radius") \
    X(PARAMETER, BOOL, use_normalize, "false")                                       \
    X(IMPLICIT, VECTOR, vector, FROM_GENERATED)                                      \
    X(INPUT, FLOAT, w, "0")                                                          \
    X(INPUT, FLOAT, scale, "5")                                                      \
    X(INPUT, FLOAT, detail, "0")                                                     \
    X(INPUT, FLOAT, roughness, "0.5")                                                \
    X(INPUT, FLOAT, lacunarity, "2")                                                 \
    X(INPUT, FLOAT, smoothness, "5")                                                 \
    X(INPUT, FLOAT, exponent, "0.5")                                                 \
    X(INPUT, FLOAT, randomness, "1")                                                 \
    X(OUTPUT, FLOAT, distance, "")                                                   \
    X(OUTPUT, COLOR, color, "")                                                      \
    X(OUTPUT, VECTOR, position, "")                                                  \
    X(OUTPUT, FLOAT, w, "")                                                          \
    X(OUTPUT, FLOAT, radius, "")

#define IES_LIGHT_SOCKETS(X)                   \
    TEXTURE_MAPPING(X)                         \
    X(SETTING, STRING, ies, "")                \
    X(SETTING, STRING, filename, "")           \
    X(INPUT, FLOAT, strength, "1")             \
    X(IMPLICIT, VECTOR, vector, FROM_INCOMING) \
    X(OUTPUT, FLOAT, fac, "")                  \
    X(EXTRA, UINT, table, "")

#define WHITE_NOISE_TEXTURE_SOCKETS(X)             \
    X(PARAMETER, ENUM, dimensions, "1D|2D|*3D|4D") \
    X(INPUT, VECTOR, vector, "0 0 0")              \
    X(INPUT, FLOAT, w, "0")                        \
    X(OUTPUT, FLOAT, value, "")                    \
    X(OUTPUT, COLOR, color, "")

#define WAVE_TEXTURE_SOCKETS(X)                             \
    TEXTURE_MAPPING(X)                                      \
    X(PARAMETER, ENUM, wave_type, "*bands|rings")           \
    X(PARAMETER, ENUM, bands_direction, "*x|y|z|diagonal")  \
    X(PARAMETER, ENUM, rings_direction, "*x|y|z|spherical") \
    X(PARAMETER, ENUM, profile, "*sine|saw|tri")            \
    X(IMPLICIT, VECTOR, vector, FROM_GENERATED)             \
    X(INPUT, FLOAT, scale, "1")                             \
    X(INPUT, FLOAT, distortion, "0")                        \
    X(INPUT, FLOAT, detail, "2")                            \
    X(INPUT, FLOAT, detail_scale, "0")                      \
    X(INPUT, FLOAT, detail_roughness, "0.5")                \
    X(INPUT, FLOAT, phase, "0")                             \
    X(OUTPUT, COLOR, color, "")                             \
    X(OUTPUT, FLOAT, fac, "")

#define MAGIC_TEXTURE_SOCKETS(X)                \
    TEXTURE_MAPPING(X)                          \
    X(PARAMETER, INT, depth, "2")               \
    X(IMPLICIT, VECTOR, vector, FROM_GENERATED) \
    X(INPUT, FLOAT, scale, "5")                 \
    X(INPUT, FLOAT, distortion, "1")            \
    X(OUTPUT, COLOR, color, "")                 \
    X(OUTPUT, FLOAT, fac, "")

#define CHECKER_TEXTURE_SOCKETS(X)              \
    TEXTURE_MAPPING(X)                          \
    X(IMPLICIT, VECTOR, vector, FROM_GENERATED) \
    X(INPUT, COLOR, color1, "0 0 0")            \
    X(INPUT, COLOR, color2, "0 0 0")            \
    X(INPUT, FLOAT, scale, "1")                 \
    X(OUTPUT, COLOR, color, "")                 \
    X(OUTPUT, FLOAT, fac, "")

#define BRICK_TEXTURE_SOCKETS(X)                \
    TEXTURE_MAPPING(X)                          \
    X(PARAMETER, FLOAT, offset, "0.5")          \
    X(PARAMETER, INT, offset_frequency, "2")    \
    X(PARAMETER, FLOAT, squash, "1")            \
    X(PARAMETER, INT, squash_frequency, "2")    \
    X(IMPLICIT, VECTOR, vector, FROM_GENERATED) \
    X(INPUT, COLOR, color1, "0 0 0")            \
    X(INPUT, COLOR, color2, "0 0 0")            \
    X(INPUT, COLOR, mortar, "0 0 0")            \
    X(INPUT, FLOAT, scale, "5")                 \
    X(INPUT, FLOAT, mortar_size, "0.02")        \
    X(INPUT, FLOAT, mortar_smooth, "0")         \
    X(INPUT, FLOAT, bias, "0")                  \
    X(INPUT, FLOAT, brick_width, "0.5")         \
    X(INPUT, FLOAT, row_height, "0.25")         \
    X(OUTPUT, COLOR, color, "")                 \
    X(OUTPUT, FLOAT, fac, "")

#define RADIAL_TILING_SOCKETS(X)               \
    X(PARAMETER, BOOL, use_normalize, "false") \
    X(INPUT, VECTOR, vector, "0 0 0")          \
    X(INPUT, FLOAT, r_gon_sides, "5")          \
    X(INPUT, FLOAT, r_gon_roundness, "0")      \
    X(OUTPUT, VECTOR, segment_coordinates, "") \
    X(OUTPUT, FLOAT, segment_id, "")           \
    X(OUTPUT, FLOAT, max_unit_parameter, "")   \
    X(OUTPUT, FLOAT, x_axis_A_angle_bisector, "")

#endif
