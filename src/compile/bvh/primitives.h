/* The primitives that one BVH is to hold. Their records are made when they are asked for, as a list
 * of them all would be as large as the BVH. */
#ifndef CLEAVE_COMPILE_BVH_PRIMITIVES_H
#define CLEAVE_COMPILE_BVH_PRIMITIVES_H

#include "compile/bvh/instance_bounds.h"

/* All of a shape's primitives, or one instance of it. */
typedef struct BuildRun {
    uint shift; /* From a primitive's place in the list to its primitive, unless it is a piece. */
    uint first; /* Its own place in the list. */
    uint shape;
    uint object; /* NONE in an instanced shape's own BVH. */
    bool is_instance, is_static_triangles;
    bool is_static_curves; /* Of whole segments. */
} BuildRun;

typedef struct BuildList {
    const CompiledScene *compiled;
    ARRAY(BuildRun) runs;
    UintArray run_of_prim;
    ShapeCovers covers;
    size_t instances;
    size_t pieces; /* Of curves. */
    bool is_top_level, has_static_curves;
    BvhPrimitive
        *curves; /* Their primitives, while splits are chosen, since they are slow to make. */
} BuildList;

/* These fill a zeroed list. The top holds the visible objects, whose shapes must have their BVHs.
 */
bool build_list_of_shape(const CompiledScene *compiled, uint shape, BuildList *list, Error *error);
bool build_list_of_top_level(const CompiledScene *compiled, double cover_budget, BuildList *list,
                             Error *error);

static inline const BuildRun *prim_run(const BuildList *list, size_t index)
{
    return &list->runs.items[list->run_of_prim.items[index]];
}

BvhPrimitive prim_at(const BuildList *list, size_t index);
Bounds prim_bounds(const BuildList *list, size_t index);

/* False for anything but a triangle that stands still. */
static inline bool prim_corners(const BuildList *list, uint index, const Stored3 *corners[3])
{
    const BuildRun *run = prim_run(list, index);
    for (int i = 0; run->is_static_triangles && i < 3; i++) {
        const uint vertex = list->compiled->primitives.items[index + run->shift].vertex[i];
        corners[i] = &list->compiled->vertices.items[vertex].position;
    }
    return run->is_static_triangles;
}

void build_list_release(BuildList *list);

#endif
