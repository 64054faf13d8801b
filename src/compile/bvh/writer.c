#include "compile/bvh/writer.h"

#include "base/parallel.h"

enum { ITEMS_A_TASK = 1 << 13 };

/* Of a grid cell, added around each box: more than the walk's rounding can lose. */
#define GRID_MARGIN 0.02

/* A node that has its place, and where all that is below it will start. */
typedef struct Branch {
    const DraftNode *draft;
    uint index;
    uint next_node, next_item;
} Branch;

typedef struct Writer {
    const ItemList *list;
    CompiledScene *out;
    ARRAY(Branch) tasks;
} Writer;

/* Puts one axis of a node's boxes on its grid, rounding outwards. */
static void quantise_axis(const DraftNode *draft, int axis, float *origin, float *step, uint *lows,
                          uint *highs)
{
    Bounds all = bounds_empty();
    for (uint i = 0; i < draft->children; i++) {
        all = bounds_merge(all, draft->bounds[i]);
    }
    const double least = fmax(bounds_diagonal(all) * 1e-5, 1e-15);
    const double cell =
        fmax(vec3_component(all.high, axis) - (double)vec3_component(all.low, axis), least) / 254;
    *origin =
        nextafterf((float)(vec3_component(all.low, axis) - 2 * GRID_MARGIN * cell), -INFINITY);
    *step = (float)(fmax(vec3_component(all.high, axis) - (double)*origin, least) /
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

static void write_leaf(const Writer *writer, const DraftLeaf *leaf, uint first)
{
    BvhItem *items = writer->out->bvh_items.items + first;
    for (uint i = 0; i < leaf->head.items; i++) {
        items[i] = item_at(writer->list, leaf->item[i]);
    }
    items[leaf->head.items - 1].flags |= ITEM_LAST;
}

/* Writes a node and its leaves, and gives how many branches it has put in `below`. Children go side
 * by side, as a ray often visits several. */
static uint write_node(const Writer *writer, Branch branch, Branch below[BVH_WIDTH])
{
    const DraftNode *draft = branch.draft;
    BvhNode node;
    quantise_axis(draft, 0, &node.origin.x, &node.step_x, &node.low_x, &node.high_x);
    quantise_axis(draft, 1, &node.origin.y, &node.step_y, &node.low_y, &node.high_y);
    quantise_axis(draft, 2, &node.origin.z, &node.step_z, &node.low_z, &node.high_z);
    uint count = 0;
    for (uint i = 0; i < BVH_WIDTH; i++) {
        if (i >= draft->children) {
            node.child[i] = node.child[0];
        } else if (draft->child[i]->nodes) {
            node.child[i] = branch.next_node++;
            below[count++] =
                (Branch){.draft = (const DraftNode *)draft->child[i], .index = node.child[i]};
        } else {
            node.child[i] = BVH_LEAF | branch.next_item;
            write_leaf(writer, (const DraftLeaf *)draft->child[i], branch.next_item);
            branch.next_item += draft->child[i]->items;
        }
    }
    writer->out->bvh_nodes.items[branch.index] = node;
    for (uint i = 0; i < count; i++) {
        below[i].next_node = branch.next_node;
        below[i].next_item = branch.next_item;
        branch.next_node += below[i].draft->head.nodes - 1;
        branch.next_item += below[i].draft->head.items;
    }
    return count;
}

/* NOLINTNEXTLINE(misc-no-recursion): the builder limits the depth. */
static void write_branch(const Writer *writer, Branch branch)
{
    Branch below[BVH_WIDTH];
    const uint count = write_node(writer, branch, below);
    for (uint i = 0; i < count; i++) {
        write_branch(writer, below[i]);
    }
}

/* Writes the nodes near the root, and leaves the small branches under them as tasks. */
/* NOLINTNEXTLINE(misc-no-recursion): the builder limits the depth. */
static bool write_trunk(Writer *writer, Branch branch, Error *error)
{
    if (branch.draft->head.items <= ITEMS_A_TASK) {
        return ARRAY_PUSH(&writer->tasks, branch, error);
    }
    Branch below[BVH_WIDTH];
    const uint count = write_node(writer, branch, below);
    bool ok = true;
    for (uint i = 0; ok && i < count; i++) {
        ok = write_trunk(writer, below[i], error);
    }
    return ok;
}

static bool write_tasks(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    const Writer *writer = context;
    for (size_t i = begin; i < end; i++) {
        write_branch(writer, writer->tasks.items[i]);
    }
    return true;
}

bool bvh_place(const DraftTree *draft, CompiledScene *compiled, BvhTree *tree, Error *error)
{
    const Draft size = draft->root ? *draft->root : (Draft){0};
    *tree = (BvhTree){.is_built = true,
                      .root = NONE,
                      .nodes = {compiled->bvh_nodes.count, size.nodes},
                      .items = {compiled->bvh_items.count, size.items}};
    if (size.nodes) {
        tree->root = (uint)tree->nodes.first;
        tree->stack_size = ((const DraftNode *)draft->root)->stack_size;
    } else if (size.items) {
        tree->root = BVH_LEAF | (uint)tree->items.first;
    }
    return ARRAY_EXTEND(&compiled->bvh_nodes, size.nodes, error) &&
           ARRAY_EXTEND(&compiled->bvh_items, size.items, error);
}

bool bvh_write(const DraftTree *draft, const BvhTree *tree, int threads, CompiledScene *compiled,
               Error *error)
{
    Writer writer = {.list = &draft->list, .out = compiled};
    if (!tree->nodes.count) {
        if (tree->items.count) {
            write_leaf(&writer, (const DraftLeaf *)draft->root, (uint)tree->items.first);
        }
        return true;
    }
    const Branch root = {(const DraftNode *)draft->root, tree->root, tree->root + 1,
                         (uint)tree->items.first};
    const bool ok = write_trunk(&writer, root, error) &&
                    parallel_for(threads, writer.tasks.count, 1, write_tasks, &writer, error);
    ARRAY_FREE(&writer.tasks);
    return ok;
}
