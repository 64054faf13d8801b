#include "compile/bvh/builder.h"

#include "compile/embree.h"
#include "compile/stored.h"

enum { LEAF_SIZE = 4, MOST_LEVELS = 40, PRIMITIVE_ALIGNMENT = 32 };

/* Of a grid cell, added around each box: more than the walk's rounding can lose. */
#define GRID_MARGIN 0.02

/* A node or a leaf as Embree hands it over, in memory that Embree owns. */
typedef struct Draft {
    uint children; /* 0 in a leaf. */
    uint items;
} Draft;

typedef struct DraftNode {
    Draft head;
    const Draft *child[BVH_WIDTH];
    Bounds bounds[BVH_WIDTH];
} DraftNode;

typedef struct DraftLeaf {
    Draft head;
    uint item[LEAF_SIZE];
} DraftLeaf;

static void *create_node(RTCThreadLocalAllocator allocator, unsigned children, void *user)
{
    (void)user;
    DraftNode *node = rtcThreadLocalAlloc(allocator, sizeof *node, _Alignof(DraftNode));
    if (node) {
        node->head = (Draft){children, 0};
    }
    return node;
}

static void set_children(void *node, void **children, unsigned count, void *user)
{
    (void)user;
    for (unsigned i = 0; node && i < count; i++) {
        ((DraftNode *)node)->child[i] = children[i];
    }
}

static void set_bounds(void *node, const struct RTCBounds **bounds, unsigned count, void *user)
{
    (void)user;
    for (unsigned i = 0; node && i < count; i++) {
        const struct RTCBounds *box = bounds[i];
        ((DraftNode *)node)->bounds[i] = (Bounds){{box->lower_x, box->lower_y, box->lower_z},
                                                  {box->upper_x, box->upper_y, box->upper_z}};
    }
}

static void *create_leaf(RTCThreadLocalAllocator allocator,
                         const struct RTCBuildPrimitive *primitives, size_t count, void *user)
{
    (void)user;
    DraftLeaf *leaf = rtcThreadLocalAlloc(allocator, sizeof *leaf, _Alignof(DraftLeaf));
    for (size_t i = 0; leaf && i < count; i++) {
        leaf->head = (Draft){0, (uint)count};
        leaf->item[i] = primitives[i].primID;
    }
    return leaf;
}

static void write_box(Bounds bounds, struct RTCBounds *box)
{
    *box = (struct RTCBounds){bounds.low.x,  bounds.low.y,  bounds.low.z,  0,
                              bounds.high.x, bounds.high.y, bounds.high.z, 0};
}

static Vec3 with_component(Vec3 v, unsigned axis, float value)
{
    return (Vec3){axis == 0 ? value : v.x, axis == 1 ? value : v.y, axis == 2 ? value : v.z};
}

/* The bounds of the parts of a triangle that lie below and above a plane. */
static void cut_triangle(const BvhItem *item, unsigned axis, float position, Bounds sides[2])
{
    const Vec3 corners[3] = {load_vector(item->a), load_vector(item->b), load_vector(item->c)};
    sides[0] = sides[1] = bounds_empty();
    for (int i = 0; i < 3; i++) {
        const Vec3 from = corners[i];
        const Vec3 to = corners[(i + 1) % 3];
        const float start = vec3_component(from, (int)axis) - position;
        const float end = vec3_component(to, (int)axis) - position;
        sides[start > 0] = bounds_grow(sides[start > 0], from);
        if ((start > 0) != (end > 0)) {
            const Vec3 edge = vec3_subtract(to, from);
            const Vec3 crossing = vec3_add(from, vec3_scale(edge, start / (start - end)));
            const float rounding =
                0x1p-22f * (fabsf(edge.x) + fabsf(edge.y) + fabsf(edge.z) + fabsf(crossing.x) +
                            fabsf(crossing.y) + fabsf(crossing.z));
            const Bounds around = bounds_widen((Bounds){crossing, crossing}, rounding);
            sides[0] = bounds_merge(sides[0], around);
            sides[1] = bounds_merge(sides[1], around);
        }
    }
}

/* The same for a strand, which stays within c.x of the chord from a to b. */
static void cut_strand(const BvhItem *item, unsigned axis, float position, Bounds sides[2])
{
    const Vec3 from = load_vector(item->a);
    const Vec3 chord = vec3_subtract(load_vector(item->b), from);
    const float reach = item->c.x + 0x1p-21f * (vec3_length(from) + vec3_length(chord));
    const float rise = vec3_component(chord, (int)axis);
    for (int side = 0; side < 2 && rise != 0; side++) {
        const float limit = position + (side ? -reach : reach);
        const float along = (limit - vec3_component(from, (int)axis)) / rise;
        const Vec3 cut = vec3_add(from, vec3_scale(chord, fminf(fmaxf(along, 0), 1)));
        const Vec3 end = load_vector((rise > 0) == side ? item->b : item->a);
        sides[side] = bounds_widen(bounds_grow((Bounds){cut, cut}, end), reach);
    }
}

static void split_item(const struct RTCBuildPrimitive *primitive, unsigned axis, float position,
                       struct RTCBounds *left, struct RTCBounds *right, void *user)
{
    const BvhItem *item = &((const BvhInput *)user)->items[primitive->primID];
    const Bounds whole = {{primitive->lower_x, primitive->lower_y, primitive->lower_z},
                          {primitive->upper_x, primitive->upper_y, primitive->upper_z}};
    Bounds sides[2] = {whole, whole};
    const uint kind = item->flags & (ITEM_MOVES | OBJECT_KIND << ITEM_KIND_SHIFT);
    if (kind == PRIMITIVE_TRIANGLE << ITEM_KIND_SHIFT) {
        cut_triangle(item, axis, position, sides);
    } else if (kind == PRIMITIVE_CURVE << ITEM_KIND_SHIFT) {
        cut_strand(item, axis, position, sides);
    }
    write_box(
        bounds_overlap(
            sides[0],
            (Bounds){whole.low, vec3_min(whole.high, with_component(whole.high, axis, position))}),
        left);
    write_box(bounds_overlap(
                  sides[1], (Bounds){vec3_max(whole.low, with_component(whole.low, axis, position)),
                                     whole.high}),
              right);
}

/* Puts one axis of a node's boxes on its grid, rounding outwards. */
static void quantise_axis(const DraftNode *draft, int axis, float *origin, float *step, uint *lows,
                          uint *highs)
{
    Bounds all = bounds_empty();
    for (uint i = 0; i < draft->head.children; i++) {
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
        if (i < draft->head.children) {
            low = floor((vec3_component(draft->bounds[i].low, axis) - (double)*origin) / *step -
                        GRID_MARGIN);
            high = ceil((vec3_component(draft->bounds[i].high, axis) - (double)*origin) / *step +
                        GRID_MARGIN);
        }
        *lows |= (uint)fmin(fmax(low, 0), 255) << (8 * i);
        *highs |= (uint)fmin(fmax(high, 0), 255) << (8 * i);
    }
}

typedef struct Writer {
    const BvhInput *input;
    CompiledScene *out;
    Error *error;
} Writer;

static bool write_leaf(const Writer *writer, const DraftLeaf *leaf, uint *reference)
{
    *reference = BVH_LEAF | (uint)writer->out->bvh_items.count;
    for (uint i = 0; i < leaf->head.items; i++) {
        BvhItem item = writer->input->items[leaf->item[i]];
        item.flags |= i + 1 == leaf->head.items ? ITEM_LAST : 0;
        if (!ARRAY_PUSH(&writer->out->bvh_items, item, writer->error)) {
            return false;
        }
    }
    return true;
}

/* Writes a node at `index`. Its children go side by side, as a ray often visits several. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is at most MOST_LEVELS. */
static bool write_node(const Writer *writer, const DraftNode *draft, uint index, uint *stack_size)
{
    BvhNode node;
    quantise_axis(draft, 0, &node.origin.x, &node.step_x, &node.low_x, &node.high_x);
    quantise_axis(draft, 1, &node.origin.y, &node.step_y, &node.low_y, &node.high_y);
    quantise_axis(draft, 2, &node.origin.z, &node.step_z, &node.low_z, &node.high_z);
    for (uint i = 0; i < BVH_WIDTH; i++) {
        if (i >= draft->head.children) {
            node.child[i] = node.child[0];
            continue;
        }
        node.child[i] = (uint)writer->out->bvh_nodes.count;
        if (!(draft->child[i]->children
                  ? ARRAY_PUSH(&writer->out->bvh_nodes, (BvhNode){0}, writer->error)
                  : write_leaf(writer, (const DraftLeaf *)draft->child[i], &node.child[i]))) {
            return false;
        }
    }
    writer->out->bvh_nodes.items[index] = node;
    uint deepest = 0;
    for (uint i = 0; i < draft->head.children; i++) {
        uint below = 0;
        if (draft->child[i]->children &&
            !write_node(writer, (const DraftNode *)draft->child[i], node.child[i], &below)) {
            return false;
        }
        deepest = MAX(deepest, below);
    }
    *stack_size = deepest + BVH_WIDTH - 1;
    return true;
}

static bool write_tree(const Writer *writer, const Draft *root, BvhTree *tree)
{
    if (!root->children) {
        return write_leaf(writer, (const DraftLeaf *)root, &tree->root);
    }
    tree->root = (uint)writer->out->bvh_nodes.count;
    return ARRAY_PUSH(&writer->out->bvh_nodes, (BvhNode){0}, writer->error) &&
           write_node(writer, (const DraftNode *)root, tree->root, &tree->stack_size);
}

static size_t list_primitives(const BvhInput *input, struct RTCBuildPrimitive *primitives)
{
    size_t count = 0;
    for (size_t i = 0; i < input->count; i++) {
        const Bounds box = input->bounds[i];
        const Vec3 reach = vec3_max(box.high, vec3_scale(box.low, -1));
        if (!bounds_are_empty(box) && reach.x + reach.y + reach.z < 1e15f) {
            primitives[count++] = (struct RTCBuildPrimitive){
                box.low.x, box.low.y, box.low.z, 0, box.high.x, box.high.y, box.high.z, (uint)i};
        }
    }
    return count;
}

static struct RTCBuildArguments build_arguments(const BvhInput *input)
{
    struct RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.buildQuality = input->split_items ? RTC_BUILD_QUALITY_HIGH : RTC_BUILD_QUALITY_MEDIUM;
    arguments.maxBranchingFactor = BVH_WIDTH;
    arguments.maxDepth = MOST_LEVELS;
    arguments.maxLeafSize = LEAF_SIZE;
    arguments.primitiveArrayCapacity =
        input->count + (input->split_items ? input->count / 2 + 64 : 0);
    arguments.createNode = create_node;
    arguments.setNodeChildren = set_children;
    arguments.setNodeBounds = set_bounds;
    arguments.createLeaf = create_leaf;
    arguments.splitPrimitive = input->split_items ? split_item : NULL;
    arguments.userPtr = (void *)input;
    return arguments;
}

bool bvh_build(RTCDevice device, const BvhInput *input, CompiledScene *compiled, BvhTree *tree,
               Error *error)
{
    *tree = (BvhTree){.is_built = true,
                      .root = NONE,
                      .nodes.first = compiled->bvh_nodes.count,
                      .items.first = compiled->bvh_items.count};
    struct RTCBuildArguments arguments = build_arguments(input);
    char *block =
        memory_new(arguments.primitiveArrayCapacity + 1, sizeof *arguments.primitives, error);
    if (!block) {
        return false;
    }
    arguments.primitives =
        (void *)(block + (PRIMITIVE_ALIGNMENT - (uintptr_t)block % PRIMITIVE_ALIGNMENT));
    arguments.primitiveCount = list_primitives(input, arguments.primitives);
    arguments.bvh = arguments.primitiveCount ? rtcNewBVH(device) : NULL;
    const Draft *root = arguments.bvh ? rtcBuildBVH(&arguments) : NULL;
    memory_free(block);
    const Writer writer = {input, compiled, error};
    const bool ok = embree_check(device, error) && (!root || write_tree(&writer, root, tree));
    if (arguments.bvh) {
        rtcReleaseBVH(arguments.bvh);
    }
    tree->nodes.count = compiled->bvh_nodes.count - tree->nodes.first;
    tree->items.count = compiled->bvh_items.count - tree->items.first;
    return ok;
}
