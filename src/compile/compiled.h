/* A scene as flat arrays, ready for any device. */
#ifndef CLEAVE_COMPILE_COMPILED_H
#define CLEAVE_COMPILE_COMPILED_H

#include "base/array.h"
#include "base/vector.h"
#include "compile/kept.h"
#include "kernel/data/features.h"
#include "kernel/data/params.h"

/* What a device's programs must be able to do. */
typedef struct Requirements {
    uint64_t features;
    ulong node_types[NODE_TYPE_WORDS]; /* A bit for each type of instruction. */
    uint32_t lobes;                    /* At one point, at most; at least 1. */
    uint32_t stack_slots;              /* At least 1. */
} Requirements;

#define DECLARE_ARRAY(type, name) ARRAY(type) name;

/* A run of primitives that some objects share, for devices that build their own trees. */
typedef struct Shape {
    uint32_t kind; /* PRIMITIVE_ */
    uint32_t first_primitive, primitive_count;
    uint32_t first_vertex, vertex_count;
    uint32_t vertex_steps; /* As in ObjectData. */
    bool instanced;        /* Else one object uses it, and its vertices are in world space. */
    Bounds bounds;
    UintArray shaders;   /* As in its geometry. */
    uint32_t item_flags; /* Those of its shaders, together. */

    /* Its attributes. Offsets count from the start of `values`, and an entry's id is a place in
     * the list of those that its shaders want, since their numbers change from edit to edit. */
    Extent values;
    ARRAY(AttributeEntry) entries;
    uint32_t uv, corner_normals;

    uint64_t key;
    bool is_used; /* Else it is only kept, and may name shaders that are gone. */
    BvhTree tree; /* If it is instanced. */
} Shape;

/* What the last compilation could not keep, and so made. */
typedef struct CompileWork {
    uint32_t shapes, trees, pictures;
} CompileWork;

typedef struct CompiledScene {
    Params params;
    Requirements needs;
    SCENE_ARRAYS(DECLARE_ARRAY, DECLARE_ARRAY)
    ARRAY(Shape) shapes;
    double survey_seconds;     /* Spent on rays, which count as rendering. */
    UintArray shape_of_object; /* NONE for lamps and empty objects. */
    uint64_t triangle_count;   /* Counting every instance, before subdivision. */
    Bounds bounds;             /* In world space. */
    uint64_t pictures_digest;  /* Of the texels of every texture, wherever they lie. */
    bool follows_camera;       /* Some shape is displaced by where the camera is. */
    CompileWork work;
    Kept kept;
} CompiledScene;

#define SHADER_ITEM_FLAGS (ITEM_SEE_THROUGH | ITEM_GLOWS_OR_PASSES)

/* The ITEM_ flags that depend on a primitive's shader. */
uint32_t compiled_shader_item_flags(const CompiledScene *compiled, uint32_t shader);

/* Empties all but what the next compilation may keep. */
void compiled_restart(CompiledScene *compiled);

/* Dates the paged arrays as they are now, before a device copies them. */
void compiled_seal(CompiledScene *compiled);

void shape_release(Shape *shape);
void compiled_release(CompiledScene *compiled);

#endif
