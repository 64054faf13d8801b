/* Runs Embree's SAH builder over a list of primitives, and collects its nodes as a draft. */
#include "compile/bvh/builder.h"

#include "base/parallel.h"
#include "compile/bvh/spatial_split.h"

#include <stdatomic.h>

enum { MAX_LEVELS = 40, PRIMITIVE_ALIGNMENT = 32, BOXES_PER_TASK = 1 << 14, MANY_PIECES = 1 << 16 };

#define SPARE_PRIMITIVES 5e5 /* About 40 MB, with their nodes. */

typedef struct BoundsJob {
    const BuildList *list;
    struct RTCBuildPrimitive *boxes;
    atomic_bool has_unusable;
} BoundsJob;

static void *create_node(RTCThreadLocalAllocator allocator, unsigned children, void *user)
{
    (void)user;
    DraftNode *node = rtcThreadLocalAlloc(allocator, sizeof *node, _Alignof(DraftNode));
    if (node) {
        node->head = (DraftHeader){1, 0};
        node->children = children;
        node->stack_size = BVH_WIDTH - 1;
    }
    return node;
}

/* Embree calls this once the children are complete. */
static void set_children(void *parent, void **children, unsigned count, void *user)
{
    (void)user;
    DraftNode *node = parent;
    for (unsigned i = 0; node && i < count && children[i]; i++) {
        const DraftHeader *child = node->child[i] = children[i];
        node->head.nodes += child->nodes;
        node->head.prims += child->prims;
        if (child->nodes) {
            node->stack_size =
                MAX(node->stack_size, ((const DraftNode *)child)->stack_size + BVH_WIDTH - 1);
        }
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

static void *create_plain_leaf(RTCThreadLocalAllocator allocator,
                               const struct RTCBuildPrimitive *primitives, size_t count)
{
    DraftLeaf *leaf = rtcThreadLocalAlloc(allocator, sizeof *leaf, _Alignof(DraftLeaf));
    for (size_t i = 0; leaf && i < count; i++) {
        leaf->head = (DraftHeader){0, (uint)count};
        leaf->prim[i] = primitives[i].primID;
    }
    return leaf;
}

/* Entering an instance costs far more than testing its box, so each gets a leaf to itself. */
static void *create_leaf(RTCThreadLocalAllocator allocator,
                         const struct RTCBuildPrimitive *primitives, size_t count, void *list)
{
    bool has_instance = false;
    for (size_t i = 0; ((const BuildList *)list)->instances && i < count; i++) {
        has_instance |= prim_run(list, primitives[i].primID)->is_instance;
    }
    if (count == 1 || !has_instance) {
        return create_plain_leaf(allocator, primitives, count);
    }
    _Static_assert(LEAF_SIZE <= BVH_WIDTH, "a leaf must fit a node");
    DraftNode *node = create_node(allocator, (unsigned)count, list);
    void *leaves[LEAF_SIZE] = {0};
    for (size_t i = 0; node && i < count; i++) {
        const struct RTCBuildPrimitive *box = &primitives[i];
        leaves[i] = create_plain_leaf(allocator, box, 1);
        node->bounds[i] = (Bounds){{box->lower_x, box->lower_y, box->lower_z},
                                   {box->upper_x, box->upper_y, box->upper_z}};
    }
    set_children(node, leaves, (unsigned)count, list);
    return node;
}

static bool fill_boxes(void *context, size_t begin, size_t end, Error *error)
{
    (void)error;
    BoundsJob *job = context;
    for (size_t i = begin; i < end; i++) {
        const Bounds box = prim_bounds(job->list, i);
        const Vec3 reach = vec3_max(box.high, vec3_scale(box.low, -1));
        job->boxes[i] = (struct RTCBuildPrimitive){box.low.x,  box.low.y,  box.low.z,  0,
                                                   box.high.x, box.high.y, box.high.z, (uint)i};
        if (job->list->curves && prim_run(job->list, i)->is_static_curves) {
            job->list->curves[i] = prim_at(job->list, i);
        }
        if (bounds_are_empty(box) || !(reach.x + reach.y + reach.z < 1e15f)) {
            job->boxes[i].primID = NONE;
            job->has_unusable = true;
        }
    }
    return true;
}

static size_t list_boxes(const BuildList *list, int threads, struct RTCBuildPrimitive *boxes)
{
    BoundsJob job = {list, boxes, false};
    parallel_for(threads, list->run_of_prim.count, BOXES_PER_TASK, fill_boxes, &job, NULL);
    if (!job.has_unusable) {
        return list->run_of_prim.count;
    }
    size_t count = 0;
    for (size_t i = 0; i < list->run_of_prim.count; i++) {
        if (boxes[i].primID != NONE) {
            boxes[count++] = boxes[i];
        }
    }
    return count;
}

static enum RTCBuildQuality build_quality(const BuildList *list, bool is_long_render)
{
    const size_t quarter = list->run_of_prim.count / 4;
    /* Pieces of curves are many and alike, which suits Morton order: half the time to build, for
     * an eighth more steps. */
    if (!is_long_render) {
        return list->pieces > MAX(3 * quarter, MANY_PIECES) ? RTC_BUILD_QUALITY_LOW
                                                            : RTC_BUILD_QUALITY_MEDIUM;
    }
    /* Pieces of curves are short already, and overlap so much that splits are sought everywhere.
     * An instance that is split is traversed whole from each of its leaves. */
    return list->pieces + list->instances < quarter ? RTC_BUILD_QUALITY_HIGH
                                                    : RTC_BUILD_QUALITY_MEDIUM;
}

/* How many more primitives spatial splits may make. A backdrop or a wall of a few long, slanted
 * triangles needs each cut many times, which a small scene can well afford. */
static size_t room_for_splits(const BuildList *list)
{
    const size_t scene = list->compiled->primitives.count + list->compiled->objects.count;
    const double share = fmin(fmax(SPARE_PRIMITIVES / (double)scene, 0.5), 16);
    return (size_t)((double)list->run_of_prim.count * share) + 64;
}

static struct RTCBuildArguments build_arguments(BuildList *list, enum RTCBuildQuality quality)
{
    const bool split = quality == RTC_BUILD_QUALITY_HIGH;
    const size_t count = list->run_of_prim.count;
    struct RTCBuildArguments arguments = rtcDefaultBuildArguments();
    arguments.buildQuality = quality;
    arguments.minLeafSize = quality == RTC_BUILD_QUALITY_LOW ? 2 : 1;
    arguments.maxBranchingFactor = BVH_WIDTH;
    arguments.maxDepth = MAX_LEVELS;
    arguments.maxLeafSize = LEAF_SIZE;
    arguments.primitiveArrayCapacity = count + (split ? room_for_splits(list) : 0);
    arguments.createNode = create_node;
    arguments.setNodeChildren = set_children;
    arguments.setNodeBounds = set_bounds;
    arguments.createLeaf = create_leaf;
    arguments.splitPrimitive = split ? split_primitive : NULL;
    arguments.userPtr = list;
    return arguments;
}

bool bvh_draft(RTCDevice device, bool split, int threads, DraftBvh *draft, Error *error)
{
    BuildList *list = &draft->list;
    const enum RTCBuildQuality quality = build_quality(list, split);
    if (quality == RTC_BUILD_QUALITY_HIGH && list->has_static_curves &&
        !(list->curves = NEW(BvhPrimitive, list->run_of_prim.count, error))) {
        return false;
    }
    struct RTCBuildArguments arguments = build_arguments(list, quality);
    char *block = memory_new_sequential(arguments.primitiveArrayCapacity + 1,
                                        sizeof *arguments.primitives, error);
    if (!block) {
        return false;
    }
    arguments.primitives =
        (void *)(block + (PRIMITIVE_ALIGNMENT - (uintptr_t)block % PRIMITIVE_ALIGNMENT));
    arguments.primitiveCount = list_boxes(list, threads, arguments.primitives);
    draft->memory = arguments.bvh = arguments.primitiveCount ? rtcNewBVH(device) : NULL;
    draft->root = arguments.bvh ? rtcBuildBVH(&arguments) : NULL;
    memory_free(block);
    return embree_check(device, error);
}

void draft_release(DraftBvh *draft)
{
    if (draft->memory) {
        rtcReleaseBVH(draft->memory);
    }
    build_list_release(&draft->list);
    *draft = (DraftBvh){0};
}
