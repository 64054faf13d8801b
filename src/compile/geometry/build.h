/* One shape while it is being compiled. */
#ifndef CLEAVE_COMPILE_GEOMETRY_BUILD_H
#define CLEAVE_COMPILE_GEOMETRY_BUILD_H

#include "compile/context.h"

typedef struct ShapeBuild {
    const Geometry *source;
    Geometry subdivided;  /* Stands in for `source` if it has any vertices. */
    FloatArray displaced; /* Object-space offsets of its vertices, or empty. */
    uint object;          /* The first that uses it. */
    uint diced_for;       /* The one of them that looks largest. */
    uint vertex_steps;
    uint pieces; /* As in Shape. */
    bool instanced;
    bool has_own_bvh;  /* It is in world space, and rays look for it alone. */
    int levels;        /* Of subdivision. */
    uint64_t view_key; /* Of the view that it is then refined for; else 0. */
    UintArray wanted;  /* The ATTR_ numbers that shaders and passes may read, each once. */
    uint64_t key;

    uint shape;        /* Its index in `shapes`. */
    bool is_new;       /* Else it is cached, and complete. */
    FloatArray values; /* Of a new shape's attributes, until they join the scene's. */
    uint first_entry;  /* In the scene's `attributes`. */
} ShapeBuild;

typedef ARRAY(ShapeBuild) ShapeBuilds;

static inline const Geometry *build_geometry(const ShapeBuild *build)
{
    return build->subdivided.positions.count ? &build->subdivided : build->source;
}

static inline size_t geometry_vertices(const Geometry *geometry)
{
    return geometry->positions.count / 3;
}

static inline bool face_is_smooth(const Geometry *geometry, size_t face)
{
    return geometry->face_smooth.count ? geometry->face_smooth.items[face] : geometry->smooth;
}

static inline bool shape_displaces(const Compiler *compiler, const ShapeBuild *build)
{
    const UintArray *shaders = &build->source->shaders;
    for (size_t i = 0; build->source->kind == GEOMETRY_MESH && i < shaders->count; i++) {
        if (compiler->summaries.shaders.items[shaders->items[i]].displaces) {
            return true;
        }
    }
    return false;
}

/* Of two faces in one plane a ray meets only one, and the boxes of voxel grids often share planes.
 * So each object has a box of its own, grown by this part of its size. */
static inline float box_growth(const ShapeBuild *build)
{
    return build->source->volume.grids.count ? 0x1p-41f * (float)(build->object * 0x9e3779b9U) : 0;
}

/* Whether it is a mesh that only encloses volumes, and shows no surface. */
static inline bool shape_is_boundary(const Compiler *compiler, const ShapeBuild *build)
{
    const UintArray *shaders = &build->source->shaders;
    bool is_boundary = build->source->kind == GEOMETRY_MESH;
    for (size_t i = 0; is_boundary && i < shaders->count; i++) {
        const uint flags = compiler->out->shaders.items[shaders->items[i]].flags;
        is_boundary = (flags & (SHADER_HAS_SURFACE | SHADER_HAS_VOLUME)) == SHADER_HAS_VOLUME;
    }
    return is_boundary;
}

/* Iterates over the triangles of a mesh's polygons, which are fans. Start it zeroed. */
typedef struct FanIterator {
    size_t face;
    size_t corners[3]; /* Into the geometry's corners. */
} FanIterator;

static inline bool fan_next(const Geometry *mesh, FanIterator *fan)
{
    size_t *corners = fan->corners;
    corners[2] = MAX(corners[2] + 1, 2);
    while (fan->face < mesh->face_sizes.count &&
           corners[2] >= corners[0] + mesh->face_sizes.items[fan->face]) {
        corners[0] += mesh->face_sizes.items[fan->face++];
        corners[2] = corners[0] + 2;
    }
    corners[1] = corners[2] - 1;
    return fan->face < mesh->face_sizes.count;
}

#endif
