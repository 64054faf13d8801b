/* What one tree is to hold. Items are made when they are asked for, as a list of them all would be
 * as large as the tree. */
#ifndef CLEAVE_COMPILE_BVH_ITEMS_H
#define CLEAVE_COMPILE_BVH_ITEMS_H

#include "compile/compiled.h"

/* All of a shape's primitives, or one instance of it. */
typedef struct ItemRun {
    uint shift; /* From an item's place in the list to its primitive. */
    uint shape;
    uint object; /* NONE in the shape's own tree. */
    bool is_instance, is_still_triangles, is_still_strands;
} ItemRun;

typedef struct ItemList {
    const CompiledScene *compiled;
    ARRAY(ItemRun) runs;
    UintArray run_of_item;
    bool has_still_strands;
    BvhItem *strands; /* Their items, while splits are chosen, since they are slow to make. */
} ItemList;

/* These fill a zeroed list. The top holds the visible objects, whose shapes must have their trees.
 */
bool items_of_shape(const CompiledScene *compiled, uint shape, ItemList *list, Error *error);
bool items_of_top(const CompiledScene *compiled, ItemList *list, Error *error);

static inline const ItemRun *item_run(const ItemList *list, size_t index)
{
    return &list->runs.items[list->run_of_item.items[index]];
}

BvhItem item_at(const ItemList *list, size_t index);
Bounds item_bounds(const ItemList *list, size_t index);

/* False for anything but a triangle that stands still. */
static inline bool item_corners(const ItemList *list, uint index, const Stored3 *corners[3])
{
    const ItemRun *run = item_run(list, index);
    for (int i = 0; run->is_still_triangles && i < 3; i++) {
        const uint vertex = list->compiled->primitives.items[index + run->shift].vertex[i];
        corners[i] = &list->compiled->vertices.items[vertex].position;
    }
    return run->is_still_triangles;
}

void items_release(ItemList *list);

#endif
