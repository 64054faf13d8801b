/* Writes a draft out as 4-wide nodes with quantised bounds, and their leaves' primitives. */
#include "compile/bvh/writer.h"

#include "base/parallel.h"

enum { PRIMS_PER_TASK = 1 << 13 };

/* Of a grid cell, added around each box: more than the traversal's rounding can lose. */
#define GRID_MARGIN 0.02

/* A node that has its place, and where all that is below it will start. */
typedef struct Subtree {
    const DraftNode *draft;
    uint index;
    uint next_node, next_prim;
} Subtree;

typedef struct BvhWriter {
    const BuildList *list;
    CompiledScene *out;
    ARRAY(Subtree) tasks;
} BvhWriter;

/* Puts one axis of a node's boxes on its grid, rounding outwards. */
static void quantise_axis(const DraftNode *draft, int axis, float *origin, float *step, uint *lows,
                          uint *highs)
{
    Bounds all = bounds_empty();
    for (uint i = 0; i < draft->children; i++) {
        all = bounds_merge(all, draft->bounds[i]);
    }
    const double min_extent = fmax(bounds_diagonal(all) * 1e-5, 1e-15);
    const double cell =
        fmax(vec3_component(all.high, axis) - (double)vec3_component(all.low, axis), min_extent) /
        254;
    *origin =
        nextafterf((float)(vec3_component(all.low, axis) - 2 * GRID_MARGIN * cell), -INFINITY);
    *step = (float)(fmax(vec3_component(all.high, axis) - (double)*origin, min_extent) /
                    (255 - 2 * GRID_MARGIN));
    *lows = *highs = 0;
    for (uint i = 0; i < BVH_WIDTH; i++) {
        double low = 255;
        double high = 0;
        if (i < draft->children) {
            low = floor((vec3_component(draft->bounds[i].low, axis) - (double)*origin) / *step -
                        GRID_MARGIN);
            high = ceil((vec3_component(draft->bounds[i].high, axis) - (double)*origin) / *step +
                        GRID_MARGIN);
        }
        *lows |= (uint)fmin(fmax(low, 0), 255) << (8 * i);
        *highs |= (uint)fmin(fmax(high, 0), 255) << (8 * i);
    }
}

static void write_leaf(const BvhWriter *writer, const DraftLeaf *leaf, uint first)
{
    BvhPrimitive *prims = writer->out->bvh_primitives.items + first;
    for (uint i = 0; i < leaf->head.prims; i++) {
        prims[i] = prim_at(writer->list, leaf->prim[i]);
    }
    prims[leaf->head.prims - 1].flags |= PRIM_LAST;
}

/* A shadow ray takes a node's children in order, and a small one is the quickest to yield a
 * blocker. */
static DraftNode with_smallest_first(const DraftNode *draft)
{
    DraftNode sorted = *draft;
    for (uint i = 1; i < draft->children; i++) {
        uint place = i;
        for (; place && sorted.child[place - 1]->prims > draft->child[i]->prims; place--) {
            sorted.child[place] = sorted.child[place - 1];
            sorted.bounds[place] = sorted.bounds[place - 1];
        }
        sorted.child[place] = draft->child[i];
        sorted.bounds[place] = draft->bounds[i];
    }
    return sorted;
}

/* Gives how many branches it has put in `below`. Children go side by side, as a ray often visits
 * several. */
static uint place_branches(Subtree subtree, Subtree below[BVH_WIDTH])
{
    const DraftNode draft = with_smallest_first(subtree.draft);
    uint count = 0;
    for (uint i = 0; i < draft.children; i++) {
        const DraftHeader *child = draft.child[i];
        if (child->nodes) {
            below[count++] =
                (Subtree){.draft = (const DraftNode *)child, .index = subtree.next_node++};
        } else {
            subtree.next_prim += child->prims;
        }
    }
    for (uint i = 0; i < count; i++) {
        below[i].next_node = subtree.next_node;
        below[i].next_prim = subtree.next_prim;
        subtree.next_node += below[i].draft->head.nodes - 1;
        subtree.next_prim += below[i].draft->head.prims;
    }
    return count;
}

/* Writes a node and its leaves. */
static void write_node(const BvhWriter *writer, Subtree subtree)
{
    const DraftNode sorted = with_smallest_first(subtree.draft);
    const DraftNode *draft = &sorted;
    BvhNode node;
    quantise_axis(draft, 0, &node.origin.x, &node.step_x, &node.low_x, &node.high_x);
    quantise_axis(draft, 1, &node.origin.y, &node.step_y, &node.low_y, &node.high_y);
    quantise_axis(draft, 2, &node.origin.z, &node.step_z, &node.low_z, &node.high_z);
    for (uint i = 0; i < BVH_WIDTH; i++) {
        if (i >= draft->children) {
            node.child[i] = node.child[0];
        } else if (draft->child[i]->nodes) {
            node.child[i] = subtree.next_node++;
        } else {
            node.child[i] = BVH_LEAF | subtree.next_prim;
            write_leaf(writer, (const DraftLeaf *)draft->child[i], subtree.next_prim);
            subtree.next_prim += draft->child[i]->prims;
        }
    }
    writer->out->bvh_nodes.items[subtree.index] = node;
}

/* NOLINTNEXTLINE(misc-no-recursion): the builder limits the depth. */
static void write_subtree(const BvhWriter *writer, Subtree subtree)
{
    Subtree below[BVH_WIDTH];
    const uint count = place_branches(subtree, below);
    write_node(writer, subtree);
    for (uint i = 0; i < count; i++) {
        write_subtree(writer, below[i]);
    }
}

static bool is_small(Subtree subtree)
{
    return subtree.draft->head.prims <= PRIMS_PER_TASK;
}

/* A task is a small branch, or one node above those. Nothing is written yet, since the first thread
 * to touch a page of the arrays must wait for it. */
/* NOLINTNEXTLINE(misc-no-recursion): the builder limits the depth. */
static bool list_tasks(BvhWriter *writer, Subtree subtree, Error *error)
{
    Subtree below[BVH_WIDTH];
    const uint count = is_small(subtree) ? 0 : place_branches(subtree, below);
    bool ok = ARRAY_PUSH(&writer->tasks, subtree, error);
    for (uint i = 0; ok && i < count; i++) {
        ok = list_tasks(writer, below[i], error);
    }
    return ok;
}

static bool write_tasks(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const BvhWriter *writer = context;
    for (const Subtree *task = writer->tasks.items + begin; task < writer->tasks.items + end;
         task++) {
        (is_small(*task) ? write_subtree : write_node)(writer, *task);
    }
    return true;
}

bool bvh_allocate(const DraftBvh *draft, CompiledScene *compiled, BuiltBvh *bvh, Error *error)
{
    const DraftHeader size = draft->root ? *draft->root : (DraftHeader){0};
    *bvh = (BuiltBvh){.is_built = true,
                      .root = NONE,
                      .nodes = {compiled->bvh_nodes.count, size.nodes},
                      .prims = {compiled->bvh_primitives.count, size.prims}};
    if (size.nodes) {
        bvh->root = (uint)bvh->nodes.first;
        bvh->stack_size = ((const DraftNode *)draft->root)->stack_size;
    } else if (size.prims) {
        bvh->root = BVH_LEAF | (uint)bvh->prims.first;
    }
    return ARRAY_EXTEND(&compiled->bvh_nodes, size.nodes, error) &&
           ARRAY_EXTEND(&compiled->bvh_primitives, size.prims, error);
}

bool bvh_write(const DraftBvh *draft, const BuiltBvh *bvh, int threads, CompiledScene *compiled,
               Error *error)
{
    BvhWriter writer = {.list = &draft->list, .out = compiled};
    if (!bvh->nodes.count) {
        if (bvh->prims.count) {
            write_leaf(&writer, (const DraftLeaf *)draft->root, (uint)bvh->prims.first);
        }
        return true;
    }
    const Subtree root = {(const DraftNode *)draft->root, bvh->root, bvh->root + 1,
                          (uint)bvh->prims.first};
    const bool ok = list_tasks(&writer, root, error) &&
                    parallel_for(threads, writer.tasks.count, 1, write_tasks, &writer, error);
    ARRAY_FREE(&writer.tasks);
    return ok;
}
