/* Meshes, hair curves and point clouds, in their own space. Objects place them in the world. */
#ifndef CLEAVE_SCENE_GEOMETRY_H
#define CLEAVE_SCENE_GEOMETRY_H

#include "scene/field.h"
#include "voxel/grid.h"

/* Attribute names that the renderer gives a meaning. */
#define ATTRIBUTE_NORMAL "N"    /* Three floats per vertex or corner; else computed. */
#define ATTRIBUTE_UV "UV"       /* The map that nodes use when they name none. */
#define ATTRIBUTE_COLOR "Color" /* What the Color Attribute node reads when it names none. */
#define ATTRIBUTE_GENERATED "generated" /* Three floats per vertex; else the positions. */
/* After a UV map's name: a tangent and a sign for each corner. */
#define ATTRIBUTE_TANGENT_SUFFIX ".tangent"

typedef enum GeometryKind { GEOMETRY_MESH, GEOMETRY_CURVES, GEOMETRY_POINTS } GeometryKind;

typedef enum Subdivision {
    SUBDIVISION_NONE,
    SUBDIVISION_LINEAR,
    SUBDIVISION_CATMULL_CLARK
} Subdivision;

/* Where a Catmull-Clark surface keeps its UV maps linear: OpenSubdiv's face-varying rules. */
typedef enum UvSmoothing {
    UV_LINEAR_BOUNDARIES,
    UV_LINEAR_NOWHERE,
    UV_LINEAR_CORNERS,
    UV_LINEAR_JUNCTIONS,
    UV_LINEAR_CONCAVE,
    UV_LINEAR_EVERYWHERE
} UvSmoothing;

/* A sharpness counts the levels of subdivision that leave a feature sharp; this stands for all. */
#define FULL_SHARPNESS 10.0f

typedef struct Creases {
    UintArray edges; /* Two vertices each. */
    FloatArray edge_sharpness;
    FloatArray vertex_sharpness; /* Empty, or one for each vertex. */
} Creases;

typedef enum CurveShape { CURVES_ROUND, CURVES_RIBBON, CURVES_LINEAR } CurveShape;

typedef enum AttributeDomain {
    DOMAIN_CONSTANT,
    DOMAIN_FACE, /* A polygon, a curve, or a point. */
    DOMAIN_VERTEX,
    DOMAIN_CORNER
} AttributeDomain;

typedef struct Attribute {
    char *name;
    AttributeDomain domain;
    int components;   /* 1 to 4. */
    bool blends_srgb; /* It is a linear RGBA colour, which subdivision blends as sRGB. */
    FloatArray values;
} Attribute;

typedef ARRAY(Attribute) AttributeArray;

/* The voxel grids inside a mesh that is their box; see scene/volume.h. */
typedef struct VoxelVolume {
    GridArray grids;
    bool is_exact;          /* Else a grid of one component takes 16 bits a voxel. */
    bool is_in_world_units; /* Else coefficients are for a unit of the object's own length. */
    float clipping;         /* Above 0, the box holds only the voxels of a greater magnitude. */
    float step_size;        /* For ray marching; 0 means a voxel. */
    float velocity_scale;   /* How far a unit of velocity carries while the shutter is open. */
    float velocity_time;    /* When the grids hold: 0 is the shutter's opening, and 1 its close. */
    Vec3 reach;             /* The furthest that anything is carried, along each axis. */
} VoxelVolume;

typedef struct Geometry {
    char *name;
    GeometryKind kind;
    FloatArray positions; /* Three floats per vertex. */
    FloatArray radii;     /* One per vertex, for curves and points. */
    /* Whole copies of `positions` spread evenly over the shutter, the first at its opening and the
     * last at its close. Empty when the vertices do not move. */
    FloatArray motion;
    /* Corners per polygon, or vertices per curve; empty for points. Polygons are drawn as fans. */
    UintArray face_sizes;
    UintArray corners;      /* Vertex indices, polygon after polygon. Meshes only. */
    UintArray shaders;      /* Indices into the scene's shaders; at least one. */
    UintArray face_shaders; /* For each face an index into `shaders`; empty means the first. */
    ByteArray face_smooth;  /* For each polygon; empty means that `smooth` holds for all. */
    bool smooth;
    Subdivision subdivision;
    Creases creases;
    bool rounds_corners; /* Of an open border, where a vertex has one polygon. */
    UvSmoothing uv_smoothing;
    float dicing_rate;   /* Pixels per edge, after subdivision. */
    float dicing_length; /* Above 0 it replaces the rate: an edge's length in the mesh's space. */
    int max_subdivisions;
    int subdivision_levels; /* Unless it is 0, it gets this many whatever its size in the picture.
                             */
    CurveShape curve_shape;
    int ribbon_pieces; /* The flat strips that a segment is drawn as. */
    AttributeArray attributes;
    VoxelVolume volume;
} Geometry;

/* With no vertices, and Cycles' defaults. */
Geometry geometry_empty(GeometryKind kind);

/* NULL when there is none. */
const Attribute *attribute_find(const AttributeArray *attributes, const char *name);

/* Appends one with no values, or empties the one of that name. The pointer lasts until the next. */
Attribute *attribute_add(AttributeArray *attributes, const char *name, AttributeDomain domain,
                         int components, Error *error);

void attributes_release(AttributeArray *attributes);

/* Of a valid geometry, with polygons as fans. */
size_t geometry_triangle_count(const Geometry *geometry);

/* Whether it is subdivided by the length of its edges. */
static inline bool geometry_is_diced(const Geometry *geometry)
{
    return geometry->kind == GEOMETRY_MESH && geometry->subdivision &&
           !geometry->subdivision_levels;
}

static inline bool geometry_is_creased(const Geometry *geometry)
{
    return geometry->creases.edges.count || geometry->creases.vertex_sharpness.count;
}

size_t geometry_domain_size(const Geometry *geometry, AttributeDomain domain);

/* Checks every index, array length and number, so that later steps need not. */
bool geometry_validate(const Geometry *geometry, Error *error);

/* The part of that check which concerns one attribute. */
bool attribute_validate(const Geometry *geometry, const Attribute *attribute, Error *error);

void geometry_release(Geometry *geometry);

#endif
