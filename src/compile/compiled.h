/* A scene as flat arrays, ready for any device. */
#ifndef CLEAVE_COMPILE_COMPILED_H
#define CLEAVE_COMPILE_COMPILED_H

#include "base/array.h"
#include "base/vector.h"
#include "kernel/data/arrays.h"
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
} Shape;

typedef struct CompiledScene {
    Params params;
    Requirements needs;
    SCENE_ARRAYS(DECLARE_ARRAY, DECLARE_ARRAY)
    ARRAY(Shape) shapes;
    double survey_seconds;     /* Spent on rays, which count as rendering. */
    UintArray shape_of_object; /* NONE for lamps and empty objects. */
    uint64_t triangle_count;   /* Counting every instance, before subdivision. */
    Bounds bounds;             /* In world space. */
} CompiledScene;

/* The ITEM_ flags that depend on a primitive's shader. */
uint32_t compiled_shader_item_flags(const CompiledScene *compiled, uint32_t shader);

void compiled_release(CompiledScene *compiled);

#endif
