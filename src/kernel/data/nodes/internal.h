/* Instructions that are no scene's nodes: the compiler makes them. The notation is list.h's. */
#ifndef CLEAVE_KERNEL_DATA_NODES_INTERNAL_H
#define CLEAVE_KERNEL_DATA_NODES_INTERNAL_H

#define DOT_SOCKETS(X)      \
    X(INPUT, VECTOR, a, "") \
    X(INPUT, VECTOR, b, "") \
    X(OUTPUT, FLOAT, value, "")

#define AFFINE_SOCKETS(X)            \
    X(PARAMETER, TRANSFORM, map, "") \
    X(INPUT, VECTOR, vector, "")     \
    X(OUTPUT, VECTOR, vector, "")

/* From a point or a direction to a place in an image. */
#define PROJECT_SOCKETS(X)             \
    X(PARAMETER, ENUM, projection, "") \
    X(INPUT, VECTOR, vector, "")       \
    X(OUTPUT, FLOAT, u, "")            \
    X(OUTPUT, FLOAT, v, "")

/* A texture at all three samples of a bump, which share most of its work. The texture's own
 * sockets are those of the centre. Then come the other two vectors, and their results. */
#define BESIDE(X)                  \
    X(INPUT, VECTOR, vector_x, "") \
    X(INPUT, VECTOR, vector_y, "")

#define BUMP_NOISE_SOCKETS(X)     \
    NOISE_TEXTURE_SOCKETS(X)      \
    BESIDE(X)                     \
    X(OUTPUT, FLOAT, fac_x, "")   \
    X(OUTPUT, COLOR, color_x, "") \
    X(OUTPUT, FLOAT, fac_y, "")   \
    X(OUTPUT, COLOR, color_y, "")

#define BUMP_WAVE_SOCKETS(X)    \
    WAVE_TEXTURE_SOCKETS(X)     \
    BESIDE(X)                   \
    X(OUTPUT, FLOAT, fac_x, "") \
    X(OUTPUT, FLOAT, fac_y, "")

/* A Voronoi texture that is Euclidean and 3D, and of which only F1, smooth F1 or the distance to an
 * edge is read. So is its form for a bump. */
#define VORONOI_DISTANCE_SOCKETS VORONOI_TEXTURE_SOCKETS

#define BUMP_VORONOI_SOCKETS(X)      \
    VORONOI_TEXTURE_SOCKETS(X)       \
    BESIDE(X)                        \
    X(OUTPUT, FLOAT, distance_x, "") \
    X(OUTPUT, FLOAT, distance_y, "")

/* The light nodes that usually lie before and behind such a texture. Fused, they save two
 * dispatches, which cost more than their arithmetic. fuse.c says which of their modes qualify. */
#define VECTORS_BESIDE(X)           \
    BESIDE(X)                       \
    X(OUTPUT, VECTOR, vector_x, "") \
    X(OUTPUT, VECTOR, vector_y, "")

#define BUMP_AFFINE_SOCKETS(X) AFFINE_SOCKETS(X) VECTORS_BESIDE(X)
#define BUMP_TO_OBJECT_SOCKETS(X) VECTOR_TRANSFORM_SOCKETS(X) VECTORS_BESIDE(X)

#define BUMP_MATH_SOCKETS(X)       \
    MATH_SOCKETS(X)                \
    X(INPUT, VECTOR, values_x, "") \
    X(INPUT, VECTOR, values_y, "") \
    X(OUTPUT, FLOAT, value_x, "")  \
    X(OUTPUT, FLOAT, value_y, "")

#define BUMP_RAMP_SOCKETS(X)    \
    RGB_RAMP_SOCKETS(X)         \
    X(INPUT, FLOAT, fac_x, "")  \
    X(INPUT, FLOAT, fac_y, "")  \
    X(OUTPUT, FLOAT, red_x, "") \
    X(OUTPUT, FLOAT, red_y, "")

#define BUMP_MIX_SOCKETS(X)        \
    MIX_COLOR_SOCKETS(X)           \
    X(INPUT, COLOR, a_x, "")       \
    X(INPUT, COLOR, b_x, "")       \
    X(INPUT, COLOR, a_y, "")       \
    X(INPUT, COLOR, b_y, "")       \
    X(OUTPUT, COLOR, result_x, "") \
    X(OUTPUT, COLOR, result_y, "")

#define PURE_INTERNAL_OPS(STEP)                               \
    STEP(DOT, Dot, dot)                                       \
    STEP(AFFINE, Affine, affine)                              \
    STEP(VORONOI_DISTANCE, VoronoiDistance, voronoi_distance) \
    STEP(BUMP_AFFINE, BumpAffine, bump_affine)                \
    STEP(BUMP_MATH, BumpMath, bump_math)                      \
    STEP(BUMP_RAMP, BumpRamp, bump_ramp)                      \
    STEP(BUMP_MIX, BumpMix, bump_mix)                         \
    STEP(BUMP_NOISE, BumpNoise, bump_noise)                   \
    STEP(BUMP_WAVE, BumpWave, bump_wave)                      \
    STEP(BUMP_VORONOI, BumpVoronoi, bump_voronoi)             \
    STEP(PROJECT, Project, project)

/* The usual image: flat, bilinear and repeating. `u` may be OPERAND_IMPLICIT, for the UV map. */
#define PLAIN_IMAGE_SOCKETS(X)      \
    X(PARAMETER, UINT, texture, "") \
    X(INPUT, FLOAT, u, "")          \
    X(INPUT, FLOAT, v, "")          \
    X(OUTPUT, COLOR, color, "")     \
    X(OUTPUT, FLOAT, alpha, "")     \
    X(EXTRA, UINT, unassociate, "") \
    X(EXTRA, FLOAT, spread_u, "")   \
    X(EXTRA, FLOAT, spread_v, "")

/* A vector's spread is the square of how much each component changes across the ray's footprint.
 * The vector is either `map` of something of the point's, or sampled at three corners. */
enum { FOOTPRINT_SAMPLED, FOOTPRINT_OF_UV, FOOTPRINT_OF_POSITION, FOOTPRINT_OF_OBJECT };
#define FOOTPRINT_SOCKETS(X)         \
    X(PARAMETER, UINT, source, "")   \
    X(PARAMETER, TRANSFORM, map, "") \
    X(INPUT, VECTOR, center, "")     \
    X(INPUT, VECTOR, along_x, "")    \
    X(INPUT, VECTOR, along_y, "")    \
    X(OUTPUT, VECTOR, spread, "")

/* How much of each face of a box projection is seen; negative for a face that is mirrored. */
#define BOX_WEIGHTS_SOCKETS(X)     \
    X(PARAMETER, FLOAT, blend, "") \
    X(OUTPUT, VECTOR, weights, "")

/* Changes the normal that later instructions see. */
#define USE_NORMAL_SOCKETS(X) X(INPUT, VECTOR, normal, "")

/* An attribute inside a volume, which may be a voxel grid. Without it, all of it is `absent`.
 * With `is_random` it is one voxel, chosen with the odds of the filter's weights. */
#define VOXEL_LOOKUP_SOCKETS(X)        \
    X(PARAMETER, UINT, attribute, "")  \
    X(PARAMETER, FLOAT, absent, "")    \
    X(PARAMETER, BOOL, is_cubic, "")   \
    X(PARAMETER, BOOL, is_random, "")  \
    X(PARAMETER, BOOL, only_glows, "") \
    X(OUTPUT, VECTOR, vector, "")      \
    X(OUTPUT, FLOAT, fac, "")          \
    X(OUTPUT, FLOAT, alpha, "")

#define VECTOR_RESULT(X) X(OUTPUT, VECTOR, vector, "")
#define UNDISPLACED_NORMAL_SOCKETS VECTOR_RESULT
#define DEFAULT_TANGENT_SOCKETS VECTOR_RESULT

#define POINT_INTERNAL_OPS(STEP)                                    \
    STEP(PLAIN_IMAGE, PlainImage, plain_image)                      \
    STEP(BUMP_TO_OBJECT, BumpToObject, bump_to_object)              \
    STEP(BOX_WEIGHTS, BoxWeights, box_weights)                      \
    STEP(USE_NORMAL, UseNormal, use_normal)                         \
    STEP(UNDISPLACED_NORMAL, UndisplacedNormal, undisplaced_normal) \
    STEP(VOXEL_LOOKUP, VoxelLookup, voxel_lookup)                   \
    STEP(DEFAULT_TANGENT, DefaultTangent, default_tangent)          \
    STEP(FOOTPRINT, Footprint, footprint)

#define POSITION_SOCKETS VECTOR_RESULT
#define DEFAULT_UV_SOCKETS VECTOR_RESULT
#define GENERATED_SOCKETS VECTOR_RESULT
#define PARAMETRIC_SOCKETS VECTOR_RESULT
#define OBJECT_NORMAL_SOCKETS VECTOR_RESULT

#define LOOKUP_SOCKETS(X)                 \
    X(PARAMETER, UINT, attribute, "")     \
    X(PARAMETER, FLOAT, absent_alpha, "") \
    X(OUTPUT, VECTOR, vector, "")         \
    X(OUTPUT, FLOAT, fac, "")             \
    X(OUTPUT, FLOAT, alpha, "")

#define SHIFTED_INTERNAL_OPS(STEP)                   \
    STEP(POSITION, Position, position)               \
    STEP(DEFAULT_UV, DefaultUv, default_uv)          \
    STEP(GENERATED, Generated, generated)            \
    STEP(PARAMETRIC, Parametric, parametric)         \
    STEP(OBJECT_NORMAL, ObjectNormal, object_normal) \
    STEP(LOOKUP, Lookup, lookup)

/* Jumps `distance` words further when `weight` is zero. */
#define SKIP_SOCKETS(X)              \
    X(PARAMETER, UINT, distance, "") \
    X(INPUT, FLOAT, weight, "")

#define END_SOCKETS(X)

#endif
