/* The one list of shader nodes, under Cycles' names. It gives the scene's tables of fields, the
 * kernel's instructions, the compiler's knowledge of them and the table in the docs.
 *
 * NODE(ID, Name, name) has the sockets ID_SOCKETS, each X(role, type, name, default), with the
 * roles in this order:
 *   SETTING    is fixed, and only the compiler reads it;
 *   ADDED      is a setting that came after the first release, and so is digested only if set;
 *   PARAMETER  is fixed, and is copied into the instruction;
 *   INPUT      can be linked;
 *   IMPLICIT   is an input that takes something of the shading point when it is not linked;
 *   OUTPUT     is a result;
 *   EXTRA      is a part of the instruction that the compiler works out, unseen by scenes. */
#ifndef CLEAVE_KERNEL_DATA_NODES_LIST_H
#define CLEAVE_KERNEL_DATA_NODES_LIST_H

#include "kernel/data/nodes/closures.h"
#include "kernel/data/nodes/converters.h"
#include "kernel/data/nodes/inputs.h"
#include "kernel/data/nodes/internal.h"
#include "kernel/data/nodes/textures.h"

/* Their results depend on their sockets alone, so constants fold through them. */
#define PURE_NODES(NODE)                                                      \
    NODE(NORMAL, Normal, normal)                                              \
    NODE(RADIAL_TILING, RadialTiling, radial_tiling)                          \
    NODE(MAPPING, Mapping, mapping)                                           \
    NODE(MIX_CLOSURE_WEIGHT, MixClosureWeight, mix_closure_weight)            \
    NODE(INVERT, Invert, invert)                                              \
    NODE(MIX_COLOR, MixColor, mix_color)                                      \
    NODE(MIX_FLOAT, MixFloat, mix_float)                                      \
    NODE(MIX_VECTOR, MixVector, mix_vector)                                   \
    NODE(MIX_VECTOR_NON_UNIFORM, MixVectorNonUniform, mix_vector_non_uniform) \
    NODE(COMBINE_COLOR, CombineColor, combine_color)                          \
    NODE(GAMMA, Gamma, gamma)                                                 \
    NODE(BRIGHTNESS_CONTRAST, BrightnessContrast, brightness_contrast)        \
    NODE(SEPARATE_COLOR, SeparateColor, separate_color)                       \
    NODE(HSV, Hsv, hsv)                                                       \
    NODE(WAVELENGTH, Wavelength, wavelength)                                  \
    NODE(BLACKBODY, Blackbody, blackbody)                                     \
    NODE(MAP_RANGE, MapRange, map_range)                                      \
    NODE(VECTOR_MAP_RANGE, VectorMapRange, vector_map_range)                  \
    NODE(CLAMP, Clamp, clamp)                                                 \
    NODE(MATH, Math, math)                                                    \
    NODE(VECTOR_MATH, VectorMath, vector_math)                                \
    NODE(VECTOR_ROTATE, VectorRotate, vector_rotate)                          \
    NODE(RGB_CURVES, RgbCurves, rgb_curves)                                   \
    NODE(VECTOR_CURVES, VectorCurves, vector_curves)                          \
    NODE(FLOAT_CURVE, FloatCurve, float_curve)                                \
    NODE(RGB_RAMP, RgbRamp, rgb_ramp)                                         \
    NODE(GRADIENT_TEXTURE, GradientTexture, gradient_texture)                 \
    NODE(NOISE_TEXTURE, NoiseTexture, noise_texture)                          \
    NODE(GABOR_TEXTURE, GaborTexture, gabor_texture)                          \
    NODE(VORONOI_TEXTURE, VoronoiTexture, voronoi_texture)                    \
    NODE(WHITE_NOISE_TEXTURE, WhiteNoiseTexture, white_noise_texture)         \
    NODE(WAVE_TEXTURE, WaveTexture, wave_texture)                             \
    NODE(MAGIC_TEXTURE, MagicTexture, magic_texture)                          \
    NODE(CHECKER_TEXTURE, CheckerTexture, checker_texture)                    \
    NODE(BRICK_TEXTURE, BrickTexture, brick_texture)

/* They read the shading point or the scene. */
#define POINT_NODES(NODE)                                              \
    NODE(GEOMETRY, Geometry, geometry)                                 \
    NODE(TEXTURE_COORDINATE, TextureCoordinate, texture_coordinate)    \
    NODE(LIGHT_PATH, LightPath, light_path)                            \
    NODE(LIGHT_FALLOFF, LightFalloff, light_falloff)                   \
    NODE(OBJECT_INFO, ObjectInfo, object_info)                         \
    NODE(HAIR_INFO, HairInfo, hair_info)                               \
    NODE(POINT_INFO, PointInfo, point_info)                            \
    NODE(CAMERA_INFO, CameraInfo, camera_info)                         \
    NODE(FRESNEL, Fresnel, fresnel)                                    \
    NODE(LAYER_WEIGHT, LayerWeight, layer_weight)                      \
    NODE(VECTOR_TRANSFORM, VectorTransform, vector_transform)          \
    NODE(BUMP, Bump, bump)                                             \
    NODE(NORMAL_MAP, NormalMap, normal_map)                            \
    NODE(TANGENT, Tangent, tangent)                                    \
    NODE(DISPLACEMENT, Displacement, displacement)                     \
    NODE(VECTOR_DISPLACEMENT, VectorDisplacement, vector_displacement) \
    NODE(SCENE_TIME, SceneTime, scene_time)                            \
    NODE(IMAGE_TEXTURE, ImageTexture, image_texture)                   \
    NODE(SKY_TEXTURE, SkyTexture, sky_texture)                         \
    NODE(IES_LIGHT, IesLight, ies_light)

/* They can be run a little to one side of the point, to find the slope of a bump. */
#define SHIFTED_NODES(NODE) NODE(WIREFRAME, Wireframe, wireframe)

/* They trace rays of their own. */
#define RAY_NODES(NODE)                                          \
    NODE(AMBIENT_OCCLUSION, AmbientOcclusion, ambient_occlusion) \
    NODE(BEVEL, Bevel, bevel)                                    \
    NODE(RAYCAST, Raycast, raycast)                              \
    NODE(RAYCAST_ATTRIBUTE, RaycastAttribute, raycast_attribute)

/* The closures that lights and shadow rays need. */
#define OPACITY_NODES(NODE)                                   \
    NODE(EMISSION, Emission, emission)                        \
    NODE(TRANSPARENT_BSDF, TransparentBsdf, transparent_bsdf) \
    NODE(RAY_PORTAL_BSDF, RayPortalBsdf, ray_portal_bsdf)     \
    NODE(PRINCIPLED_BSDF, PrincipledBsdf, principled_bsdf)

#define SURFACE_NODES(NODE)                                                  \
    NODE(METALLIC_BSDF, MetallicBsdf, metallic_bsdf)                         \
    NODE(GLOSSY_BSDF, GlossyBsdf, glossy_bsdf)                               \
    NODE(GLASS_BSDF, GlassBsdf, glass_bsdf)                                  \
    NODE(REFRACTION_BSDF, RefractionBsdf, refraction_bsdf)                   \
    NODE(TOON_BSDF, ToonBsdf, toon_bsdf)                                     \
    NODE(SHEEN_BSDF, SheenBsdf, sheen_bsdf)                                  \
    NODE(DIFFUSE_BSDF, DiffuseBsdf, diffuse_bsdf)                            \
    NODE(TRANSLUCENT_BSDF, TranslucentBsdf, translucent_bsdf)                \
    NODE(SUBSURFACE_SCATTERING, SubsurfaceScattering, subsurface_scattering) \
    NODE(HOLDOUT, Holdout, holdout)                                          \
    NODE(PRINCIPLED_HAIR_BSDF, PrincipledHairBsdf, principled_hair_bsdf)     \
    NODE(HAIR_BSDF, HairBsdf, hair_bsdf)

#define VOLUME_NODES(NODE)                                             \
    NODE(ABSORPTION_VOLUME, AbsorptionVolume, absorption_volume)       \
    NODE(SCATTER_VOLUME, ScatterVolume, scatter_volume)                \
    NODE(VOLUME_COEFFICIENTS, VolumeCoefficients, volume_coefficients) \
    NODE(PRINCIPLED_VOLUME, PrincipledVolume, principled_volume)

/* The compiler turns them into other instructions, or into none. */
#define REWRITTEN_NODES(NODE)                                          \
    NODE(OUTPUT, Output, output)                                       \
    NODE(AOV_OUTPUT, AovOutput, aov_output)                            \
    NODE(MIX, Mix, mix)                                                \
    NODE(VALUE, Value, value)                                          \
    NODE(COLOR, Color, color)                                          \
    NODE(COMBINE_XYZ, CombineXyz, combine_xyz)                         \
    NODE(SEPARATE_XYZ, SeparateXyz, separate_xyz)                      \
    NODE(RGB_TO_BW, RgbToBw, rgb_to_bw)                                \
    NODE(SET_NORMAL, SetNormal, set_normal)                            \
    NODE(UVMAP, Uvmap, uvmap)                                          \
    NODE(ATTRIBUTE, Attribute, attribute)                              \
    NODE(VERTEX_COLOR, VertexColor, vertex_color)                      \
    NODE(VOLUME_INFO, VolumeInfo, volume_info)                         \
    NODE(PARTICLE_INFO, ParticleInfo, particle_info)                   \
    NODE(ENVIRONMENT_TEXTURE, EnvironmentTexture, environment_texture) \
    NODE(BACKGROUND, Background, background)                           \
    NODE(ADD_CLOSURE, AddClosure, add_closure)                         \
    NODE(MIX_CLOSURE, MixClosure, mix_closure)

#define CLOSURE_NODES(NODE) OPACITY_NODES(NODE) SURFACE_NODES(NODE) VOLUME_NODES(NODE)

#define SHADER_NODES(NODE) \
    PURE_NODES(NODE)       \
    POINT_NODES(NODE)      \
    SHIFTED_NODES(NODE)    \
    RAY_NODES(NODE)        \
    CLOSURE_NODES(NODE)    \
    REWRITTEN_NODES(NODE)

#endif
