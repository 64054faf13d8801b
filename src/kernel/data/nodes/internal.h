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

#define PURE_INTERNAL_OPS(STEP)  \
    STEP(DOT, Dot, dot)          \
    STEP(AFFINE, Affine, affine) \
    STEP(PROJECT, Project, project)

/* The usual image: flat, bilinear and repeating. `u` may be OPERAND_IMPLICIT, for the UV map. */
#define PLAIN_IMAGE_SOCKETS(X)      \
    X(PARAMETER, UINT, texture, "") \
    X(INPUT, FLOAT, u, "")          \
    X(INPUT, FLOAT, v, "")          \
    X(OUTPUT, COLOR, color, "")     \
    X(OUTPUT, FLOAT, alpha, "")     \
    X(EXTRA, UINT, unassociate, "")

/* Changes the normal that later instructions see. */
#define USE_NORMAL_SOCKETS(X) X(INPUT, VECTOR, normal, "")

#define VECTOR_RESULT(X) X(OUTPUT, VECTOR, vector, "")
#define UNDISPLACED_NORMAL_SOCKETS VECTOR_RESULT
#define DEFAULT_TANGENT_SOCKETS VECTOR_RESULT

#define POINT_INTERNAL_OPS(STEP)                                    \
    STEP(PLAIN_IMAGE, PlainImage, plain_image)                      \
    STEP(USE_NORMAL, UseNormal, use_normal)                         \
    STEP(UNDISPLACED_NORMAL, UndisplacedNormal, undisplaced_normal) \
    STEP(DEFAULT_TANGENT, DefaultTangent, default_tangent)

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
