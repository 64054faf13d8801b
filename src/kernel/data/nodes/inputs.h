/* The sockets of the nodes that read the shading point or the scene, and of the outputs. list.h
 * explains the notation. */
#ifndef CLEAVE_KERNEL_DATA_NODES_INPUTS_H
#define CLEAVE_KERNEL_DATA_NODES_INPUTS_H

#define AMBIENT_OCCLUSION_SOCKETS(X)         \
    X(PARAMETER, INT, samples, "16")         \
    X(PARAMETER, BOOL, inside, "false")      \
    X(PARAMETER, BOOL, only_local, "false")  \
    X(INPUT, COLOR, color, "1 1 1")          \
    X(INPUT, FLOAT, distance, "1")           \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL) \
    X(OUTPUT, COLOR, color, "")              \
    X(OUTPUT, FLOAT, ao, "")

#define GEOMETRY_SOCKETS(X)            \
    X(OUTPUT, VECTOR, position, "")    \
    X(OUTPUT, VECTOR, normal, "")      \
    X(OUTPUT, VECTOR, tangent, "")     \
    X(OUTPUT, VECTOR, true_normal, "") \
    X(OUTPUT, VECTOR, incoming, "")    \
    X(OUTPUT, VECTOR, parametric, "")  \
    X(OUTPUT, FLOAT, backfacing, "")   \
    X(OUTPUT, FLOAT, pointiness, "")   \
    X(OUTPUT, FLOAT, random_per_island, "")

#define TEXTURE_COORDINATE_SOCKETS(X)        \
    X(SETTING, BOOL, from_dupli, "false")    \
    X(SETTING, BOOL, use_transform, "false") \
    X(SETTING, TRANSFORM, ob_tfm, "")        \
    X(OUTPUT, VECTOR, generated, "")         \
    X(OUTPUT, VECTOR, normal, "")            \
    X(OUTPUT, VECTOR, UV, "")                \
    X(OUTPUT, VECTOR, object, "")            \
    X(OUTPUT, VECTOR, camera, "")            \
    X(OUTPUT, VECTOR, window, "")            \
    X(OUTPUT, VECTOR, reflection, "")        \
    X(EXTRA, VECTOR, position, "")

#define UVMAP_SOCKETS(X)                  \
    X(SETTING, STRING, attribute, "")     \
    X(SETTING, BOOL, from_dupli, "false") \
    X(OUTPUT, VECTOR, UV, "")

#define LIGHT_PATH_SOCKETS(X)                   \
    X(OUTPUT, FLOAT, is_camera_ray, "")         \
    X(OUTPUT, FLOAT, is_shadow_ray, "")         \
    X(OUTPUT, FLOAT, is_diffuse_ray, "")        \
    X(OUTPUT, FLOAT, is_glossy_ray, "")         \
    X(OUTPUT, FLOAT, is_singular_ray, "")       \
    X(OUTPUT, FLOAT, is_reflection_ray, "")     \
    X(OUTPUT, FLOAT, is_transmission_ray, "")   \
    X(OUTPUT, FLOAT, is_volume_scatter_ray, "") \
    X(OUTPUT, FLOAT, ray_length, "")            \
    X(OUTPUT, FLOAT, ray_depth, "")             \
    X(OUTPUT, FLOAT, diffuse_depth, "")         \
    X(OUTPUT, FLOAT, glossy_depth, "")          \
    X(OUTPUT, FLOAT, transparent_depth, "")     \
    X(OUTPUT, FLOAT, transmission_depth, "")    \
    X(OUTPUT, FLOAT, portal_depth, "")

#define LIGHT_FALLOFF_SOCKETS(X)     \
    X(INPUT, FLOAT, strength, "100") \
    X(INPUT, FLOAT, smooth, "0")     \
    X(OUTPUT, FLOAT, quadratic, "")  \
    X(OUTPUT, FLOAT, linear, "")     \
    X(OUTPUT, FLOAT, constant, "")

#define OBJECT_INFO_SOCKETS(X)           \
    X(OUTPUT, VECTOR, location, "")      \
    X(OUTPUT, COLOR, color, "")          \
    X(OUTPUT, FLOAT, alpha, "")          \
    X(OUTPUT, FLOAT, object_index, "")   \
    X(OUTPUT, FLOAT, material_index, "") \
    X(OUTPUT, FLOAT, random, "")

#define PARTICLE_INFO_SOCKETS(X)    \
    X(OUTPUT, FLOAT, index, "")     \
    X(OUTPUT, FLOAT, random, "")    \
    X(OUTPUT, FLOAT, age, "")       \
    X(OUTPUT, FLOAT, lifetime, "")  \
    X(OUTPUT, VECTOR, location, "") \
    X(OUTPUT, VECTOR, rotation, "") \
    X(OUTPUT, FLOAT, size, "")      \
    X(OUTPUT, VECTOR, velocity, "") \
    X(OUTPUT, VECTOR, angular_velocity, "")

#define HAIR_INFO_SOCKETS(X)              \
    X(OUTPUT, FLOAT, is_strand, "")       \
    X(OUTPUT, FLOAT, intercept, "")       \
    X(OUTPUT, FLOAT, size, "")            \
    X(OUTPUT, FLOAT, thickness, "")       \
    X(OUTPUT, VECTOR, tangent_normal, "") \
    X(OUTPUT, FLOAT, index, "")

#define POINT_INFO_SOCKETS(X)       \
    X(OUTPUT, VECTOR, position, "") \
    X(OUTPUT, FLOAT, radius, "")    \
    X(OUTPUT, FLOAT, random, "")

#define VOLUME_INFO_SOCKETS(X)    \
    X(OUTPUT, COLOR, color, "")   \
    X(OUTPUT, FLOAT, density, "") \
    X(OUTPUT, FLOAT, flame, "")   \
    X(OUTPUT, FLOAT, temperature, "")

#define VERTEX_COLOR_SOCKETS(X)        \
    X(SETTING, STRING, layer_name, "") \
    X(OUTPUT, COLOR, color, "")        \
    X(OUTPUT, FLOAT, alpha, "")

#define ATTRIBUTE_SOCKETS(X)          \
    X(SETTING, STRING, attribute, "") \
    X(OUTPUT, COLOR, color, "")       \
    X(OUTPUT, VECTOR, vector, "")     \
    X(OUTPUT, FLOAT, fac, "")         \
    X(OUTPUT, FLOAT, alpha, "")

#define CAMERA_INFO_SOCKETS(X)         \
    X(OUTPUT, VECTOR, view_vector, "") \
    X(OUTPUT, FLOAT, view_z_depth, "") \
    X(OUTPUT, FLOAT, view_distance, "")

#define FRESNEL_SOCKETS(X)                   \
    X(INPUT, FLOAT, IOR, "1.5")              \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL) \
    X(OUTPUT, FLOAT, fac, "")

#define LAYER_WEIGHT_SOCKETS(X)              \
    X(INPUT, FLOAT, blend, "0.5")            \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL) \
    X(OUTPUT, FLOAT, fresnel, "")            \
    X(OUTPUT, FLOAT, facing, "")

#define WIREFRAME_SOCKETS(X)                    \
    X(PARAMETER, BOOL, use_pixel_size, "false") \
    X(INPUT, FLOAT, size, "0.01")               \
    X(OUTPUT, FLOAT, fac, "")

#define OUTPUT_SOCKETS(X)                   \
    X(INPUT, CLOSURE, surface, "")          \
    X(INPUT, CLOSURE, volume, "")           \
    X(INPUT, VECTOR, displacement, "0 0 0") \
    X(INPUT, VECTOR, normal, "0 0 0")

#define AOV_OUTPUT_SOCKETS(X)       \
    X(SETTING, STRING, name, "")    \
    X(INPUT, COLOR, color, "0 0 0") \
    X(INPUT, FLOAT, value, "0")

#define VECTOR_TRANSFORM_SOCKETS(X)                            \
    X(PARAMETER, ENUM, transform_type, "*vector|point|normal") \
    X(PARAMETER, ENUM, convert_from, "*world|object|camera")   \
    X(PARAMETER, ENUM, convert_to, "world|*object|camera")     \
    X(INPUT, VECTOR, vector, "0 0 0")                          \
    X(OUTPUT, VECTOR, vector, "")

#define BUMP_SOCKETS(X)                           \
    X(PARAMETER, BOOL, invert, "false")           \
    X(PARAMETER, BOOL, use_object_space, "false") \
    X(INPUT, FLOAT, height, "1")                  \
    X(INPUT, FLOAT, sample_center, "0")           \
    X(INPUT, FLOAT, sample_x, "0")                \
    X(INPUT, FLOAT, sample_y, "0")                \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)      \
    X(INPUT, FLOAT, strength, "1")                \
    X(INPUT, FLOAT, distance, "0.1")              \
    X(INPUT, FLOAT, filter_width, "0.1")          \
    X(OUTPUT, VECTOR, normal, "")                 \
    X(EXTRA, VECTOR, center, "")                  \
    X(EXTRA, VECTOR, along_x, "")                 \
    X(EXTRA, VECTOR, along_y, "")

#define SET_NORMAL_SOCKETS(X)            \
    X(INPUT, VECTOR, direction, "0 0 0") \
    X(OUTPUT, VECTOR, normal, "")

#define NORMAL_MAP_SOCKETS(X)                                                       \
    X(PARAMETER, ENUM, space, "*tangent|object|world|blender_object|blender_world") \
    X(PARAMETER, ENUM, convention, "*opengl|directx")                               \
    X(SETTING, ENUM, base, "*original|displaced")                                   \
    X(SETTING, STRING, attribute, "")                                               \
    X(INPUT, FLOAT, strength, "1")                                                  \
    X(INPUT, COLOR, color, "0.5 0.5 1")                                             \
    X(OUTPUT, VECTOR, normal, "")                                                   \
    X(EXTRA, UINT, tangents, "")                                                    \
    X(EXTRA, UINT, base_normals, "")

#define TANGENT_SOCKETS(X)                               \
    X(PARAMETER, ENUM, direction_type, "*radial|uv_map") \
    X(PARAMETER, ENUM, axis, "*x|y|z")                   \
    X(SETTING, STRING, attribute, "")                    \
    X(OUTPUT, VECTOR, tangent, "")                       \
    X(EXTRA, VECTOR, source, "")

#define BEVEL_SOCKETS(X)                     \
    X(PARAMETER, INT, samples, "4")          \
    X(INPUT, FLOAT, radius, "0.05")          \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL) \
    X(OUTPUT, VECTOR, bevel, "")

#define DISPLACEMENT_SOCKETS(X)                \
    X(PARAMETER, ENUM, space, "*object|world") \
    X(INPUT, FLOAT, height, "0")               \
    X(INPUT, FLOAT, midlevel, "0.5")           \
    X(INPUT, FLOAT, scale, "1")                \
    X(IMPLICIT, VECTOR, normal, FROM_NORMAL)   \
    X(OUTPUT, VECTOR, displacement, "")

#define VECTOR_DISPLACEMENT_SOCKETS(X)                 \
    X(PARAMETER, ENUM, space, "*tangent|object|world") \
    X(SETTING, STRING, attribute, "")                  \
    X(INPUT, VECTOR, vector, "0 0 0")                  \
    X(INPUT, FLOAT, midlevel, "0")                     \
    X(INPUT, FLOAT, scale, "1")                        \
    X(OUTPUT, VECTOR, displacement, "")                \
    X(EXTRA, UINT, tangents, "")

#define RAYCAST_SOCKETS(X)                       \
    X(PARAMETER, BOOL, only_local, "false")      \
    X(IMPLICIT, VECTOR, position, FROM_POSITION) \
    X(IMPLICIT, VECTOR, direction, FROM_NORMAL)  \
    X(INPUT, FLOAT, length, "1")                 \
    X(OUTPUT, FLOAT, is_hit, "")                 \
    X(OUTPUT, FLOAT, is_self_hit, "")            \
    X(OUTPUT, FLOAT, hit_distance, "")           \
    X(OUTPUT, VECTOR, hit_position, "")          \
    X(OUTPUT, VECTOR, hit_normal, "")

#define RAYCAST_ATTRIBUTE_SOCKETS(X)             \
    X(SETTING, STRING, attribute, "")            \
    X(PARAMETER, BOOL, only_local, "false")      \
    X(IMPLICIT, VECTOR, position, FROM_POSITION) \
    X(IMPLICIT, VECTOR, direction, FROM_NORMAL)  \
    X(INPUT, FLOAT, length, "1")                 \
    X(OUTPUT, COLOR, color, "")                  \
    X(OUTPUT, VECTOR, vector, "")                \
    X(OUTPUT, FLOAT, fac, "")                    \
    X(OUTPUT, FLOAT, alpha, "")                  \
    X(EXTRA, UINT, number, "")

#define SCENE_TIME_SOCKETS(X)     \
    X(OUTPUT, FLOAT, seconds, "") \
    X(OUTPUT, FLOAT, frame, "")

#endif
