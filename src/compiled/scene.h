/* The compiled scene: flat arrays, ready for any device. The compiler writes it, and devices and
 * the film read it. */
#ifndef CLEAVE_COMPILED_SCENE_H
#define CLEAVE_COMPILED_SCENE_H

#include "base/array.h"
#include "base/transform.h"
#include "compiled/cache.h"
#include "compiled/requirements.h"
#include "kernel/data/params.h"

#define DECLARE_ARRAY(type, name) ARRAY(type) name;

/* A run of primitives that some objects share, for devices that build their own BVHs. */
typedef struct Shape {
    uint32_t kind; /* PRIMITIVE_ */
    uint32_t first_primitive, primitive_count;
    uint32_t first_vertex, vertex_count;
    uint32_t vertex_steps; /* As in ObjectData. */
    uint32_t pieces; /* The BVH holds each curve segment as this many; 0 if it holds it whole. */
    bool instanced;  /* Else one object uses it, and its vertices are in world space. */
    Bounds bounds;
    UintArray shaders;   /* As in its geometry. */
    uint32_t prim_flags; /* Those of its shaders, together. */

    /* Its attributes. Offsets count from the start of `values`, and an entry's id is a place in
     * the list of those that its shaders want, since their numbers change from edit to edit. */
    Extent values;
    ARRAY(AttributeEntry) entries;
    uint32_t uv, corner_normals;

    uint64_t key;
    bool is_used;   /* Else it is only cached, and may name shaders that are gone. */
    uint32_t owner; /* Its object, if it is in world space and yet has a BVH; else NONE. */
    BuiltBvh bvh;   /* If it is instanced, or has an owner. */
} Shape;

/* What the last compilation could not keep, and so made. */
typedef struct CompileWork {
    uint32_t shapes, bvhs, images;
} CompileWork;

typedef struct CompiledScene {
    Params params;
    Requirements needs;
    SCENE_ARRAYS(DECLARE_ARRAY, DECLARE_ARRAY)
    PagedImages paged;
    ARRAY(Shape) shapes;
    double guide_seconds;      /* Spent on the world's guide; it counts as rendering. */
    UintArray shape_of_object; /* NONE for lamps and empty objects. */
    uint64_t triangle_count;   /* Counting every instance, before subdivision. */
    Bounds bounds;             /* In world space. */
    uint64_t images_digest;    /* Of the texels of every texture, wherever they lie. */
    uint64_t grids_digest;     /* Likewise of the voxel grids. */
    Transform from_rec709;     /* To the working space. */
    uint64_t color_digest; /* Of that and of the images' conversions; 0 if none does anything. */
    bool follows_camera;   /* A shape or a shader program is made for the camera. */
    CompileWork work;
    CompileCache cache;
} CompiledScene;

#define SHADER_PRIM_FLAGS (PRIM_TRANSPARENT_SHADOW | PRIM_EMISSIVE_OR_TRANSPARENT)

/* The PRIM_ flags that depend on a primitive's shader. */
uint32_t compiled_shader_prim_flags(const CompiledScene *compiled, uint32_t shader);

/* Empties all but what the next compilation may keep. */
void compiled_restart(CompiledScene *compiled);

/* Makes the cached arrays, as they are now, a new revision. Call it before a device copies them. */
void compiled_commit(CompiledScene *compiled);

void cached_image_release(CachedImage *image);
void shape_release(Shape *shape);
void compiled_release(CompiledScene *compiled);

#endif
