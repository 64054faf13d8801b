/* Objects, primitives and their attributes. */
#ifndef CLEAVE_KERNEL_DATA_GEOMETRY_H
#define CLEAVE_KERNEL_DATA_GEOMETRY_H

#include "kernel/data/scalars.h"

enum { PRIMITIVE_TRIANGLE, PRIMITIVE_CURVE, PRIMITIVE_POINT, PRIMITIVE_INSTANCE, PRIMITIVE_NONE };

typedef struct ALIGNED Vertex {
    Stored3 position;
    uint extra; /* A mesh's packed normal; the bits of a curve's or a point's radius. */
} Vertex;

/* A triangle's three vertices; a point's one; or a curve segment's first vertex, its SEGMENT_
 * flags and its curve's index in the geometry. Vertices count from the start of the scene. */
typedef struct ALIGNED Primitive {
    uint vertex[3];
    uint material; /* MATERIAL_ flags above the shader's index. */
} Primitive;

enum {
    SEGMENT_FIRST = 1,
    SEGMENT_LAST = 2,
    SEGMENT_RIBBON = 4,
    SEGMENT_STRAIGHT = 8, /* Not a spline but a line, and capped at the curve's ends. */
    SEGMENT_OF_LONG_CURVE = 16,
    SEGMENT_PIECES_SHIFT = 5 /* Above the flags: how many straight pieces rays meet in its place. */
};

/* In radii: how far the joint of two pieces of a round strand may jut out. */
#define MITRE_REACH 1.05f

enum { MATERIAL_SHADER = (1 << 24) - 1, MATERIAL_SMOOTH = 1 << 24 };

enum {
    OBJECT_KIND = 3,           /* The PRIMITIVE_ type of its geometry. */
    OBJECT_INSTANCED = 1 << 2, /* Its vertices are in its own space, not the world's. */
    OBJECT_MIRRORED = 1 << 3,  /* Its transform turns triangles inside out. */
    OBJECT_HOLDOUT = 1 << 4,
    OBJECT_SHADOW_CATCHER = 1 << 5,
    OBJECT_HAS_VOLUME = 1 << 6,
    OBJECT_LAMP = 1 << 7,
    OBJECT_NEAR_VOLUME = 1 << 8, /* Its box meets that of an object with a volume. */
    OBJECT_CAUSTICS_CASTER = 1 << 9,
    OBJECT_CAUSTICS_RECEIVER = 1 << 10
};

/* The first 32 bytes are what every hit reads. */
typedef struct ALIGNED ObjectData {
    uint flags;
    uint first_primitive;
    uint first_vertex;
    uint
        uv; /* Where the default UV map's two floats a corner start in attribute_values, or NONE. */
    uint corner_normals; /* Likewise for one packed normal a corner. */
    uint lights;         /* Where its primitives' lights start in light_of_primitive, or NONE. */
    float terminator_geometry_offset;
    float terminator_frequency; /* 1 leaves shading as it is. */

    StoredTransform to_world;
    StoredTransform to_object;
    uint attributes; /* Its geometry's list in `attributes`. */
    uint own_attributes;
    uint visibility;
    uint light_group;
    Stored3 color;
    float alpha;
    Stored3 dupli_generated;
    float random;
    float dupli_uv[2];
    float pass_id;
    float ao_distance;
    uint motion, motion_steps; /* Its run of `motion_keys`; 0 steps when it stands still. */
    /* Moving vertices are `vertex_steps` whole copies, one after the other; else that is 0. */
    uint vertex_steps, vertex_count;
    /* It is lit by members of set `light_set`, and shadows the lights in `shadow_set`. */
    uint light_set, shadow_set;
    uint volumes;      /* The first of its entries in `volumes`, which follow one another. */
    uint holds_camera; /* Only a ray can tell whether a camera ray starts inside it. */
    uint light_sets[2], shadow_sets[2]; /* The sets that it is a member of, as an emitter. */
    uint bvh_root;        /* Of a BVH that holds it alone, in the space of its vertices; or NONE. */
    uint grids;           /* Its list of voxel grids in `attributes`. */
    float volume_density; /* What the coefficients of its volume are multiplied by. */
} ObjectData;

/* A transform taken apart, so that it can be interpolated: rotation x stretch, then translation. */
typedef struct ALIGNED MotionKey {
    float rotation[4];       /* A unit quaternion, with the real part last. */
    StoredTransform stretch; /* Its fourth column is the translation. */
} MotionKey;

/* Shaders name attributes by number. The scene's own names are numbered from ATTR_NAMED. */
enum {
    ATTR_UV,
    ATTR_UV_TANGENT, /* Object-space tangent, and the sign of the bitangent. */
    ATTR_GENERATED,
    ATTR_UNDISPLACED_POSITION,
    ATTR_UNDISPLACED_NORMAL,
    ATTR_POINTINESS,
    ATTR_RANDOM_PER_ISLAND,
    ATTR_CURVE_INTERCEPT,
    ATTR_CURVE_LENGTH,
    ATTR_CURVE_NORMAL,       /* The major axis of an elliptical fibre. */
    ATTR_RANDOM_PER_ELEMENT, /* Of a curve or a point. */
    ATTR_SHIFT_BEFORE,       /* From a vertex to where its motion starts, in the object's space. */
    ATTR_SHIFT_AFTER,
    ATTR_NAMED
};

enum { PER_OBJECT, PER_PRIMITIVE, PER_VERTEX, PER_CORNER, PER_CURVE };

/* One entry of a list that ends with an id of NONE. */
typedef struct ALIGNED AttributeEntry {
    uint id;
    uint domain; /* PER_ */
    uint components;
    uint offset; /* In attribute_values, of the geometry's first element. */
} AttributeEntry;

#endif
