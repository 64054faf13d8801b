/* Traces many rays on a CPU. One ray alone mostly waits: for the next node to come from memory, or
 * after a branch that could not be predicted. So a few dozen take steps in turn, eight at a time.
 * A step has no branch, and asks for what the ray's next step will read. Rarer primitives are left
 * to bvh/traversal.h. */
#ifndef CLEAVE_KERNEL_NATIVE_STREAM_H
#define CLEAVE_KERNEL_NATIVE_STREAM_H

#include "kernel/native/wide_nodes.h"
#include "kernel/native/wide_primitives.h"

#include <stdint.h>

typedef struct StreamRayList {
    StreamRay **items;
    size_t count;
} StreamRayList;

/* Who takes which step next. */
typedef struct StreamQueues {
    StreamRayList at_node, at_item;
    uintptr_t starts[2]; /* Where a node's number counts from, and where a primitive's does. */
} StreamQueues;

/* Adds the ray if `wanted` is 1, without a branch. */
ALWAYS_INLINE void list_if(StreamRayList *list, StreamRay *lane, size_t wanted)
{
    list->items[list->count] = lane;
    list->count += wanted;
}

/* The first primitive stands in for what is neither a node nor a primitive: even asking for an
 * address that is not mapped is slow. */
ALWAYS_INLINE uint readable(uint next)
{
    return next & (next >= TRAVERSAL_LEAVE_INSTANCE ? BVH_LEAF : NONE);
}

ALWAYS_INLINE void queue_stream_ray(StreamQueues *queues, StreamRay *lane, uint next)
{
    static const size_t sizes[2] = {sizeof(BvhNode), sizeof(BvhPrimitive)};
    const size_t leaf = next >> 31;
    const uintptr_t address = queues->starts[leaf] + readable(next) * sizes[leaf];
    /* NOLINTBEGIN(performance-no-int-to-ptr): the choice of array must not be a branch. */
    __builtin_prefetch((const void *)address);
    __builtin_prefetch((const void *)(address + sizeof(BvhPrimitive) - 1));
    /* NOLINTEND(performance-no-int-to-ptr) */
    list_if(&queues->at_node, lane, 1 - leaf);
    list_if(&queues->at_item, lane, leaf);
}

/* Fills the lanes after a list's end with its last ray. */
ALWAYS_INLINE void pad_list(StreamRayList list)
{
    for (size_t i = 0; list.count && i < LANES - 1; i++) {
        list.items[list.count + i] = list.items[list.count - 1];
    }
}

/* A step for every ray that is at a node. Each group is queued after the next group's boxes have
 * been tested, so that its requests to memory overlap arithmetic. */
ALWAYS_INLINE void stream_all_nodes(const BvhNode *tree, StreamQueues *queues, bool shadow)
{
    const StreamRayList list = queues->at_node;
    pad_list(list);
    queues->at_node.count = 0;
    size_t queued = 0;
    for (size_t first = 0; queued < list.count; first += LANES) {
        if (first < list.count) {
            stream_nodes(tree, list.items + first, shadow);
        }
        for (const size_t end = first < list.count ? first : list.count; queued < end; queued++) {
            StreamRay *lane = list.items[queued];
            lane->traversal.next = lane->stack[--lane->traversal.depth];
            lane->traversal.hit.steps++;
            queue_stream_ray(queues, lane, lane->traversal.next);
        }
    }
}

/* The rays that have not been started. */
typedef struct PendingRays {
    const Ray *const *rays;
    Hit *hits;
    size_t count;
} PendingRays;

ALWAYS_INLINE void start_stream_ray(const KernelScene *scene, StreamRay *lane, PendingRays *waiting)
{
    lane->ray = *waiting->rays++;
    lane->result = waiting->hits++;
    waiting->count--;
    lane->traversal = traversal_begin(scene, lane->ray, lane->stack);
    traversal_push(&lane->traversal, TRAVERSAL_DONE);
    copy_traversal_ray(lane);
}

/* A step for a ray that has finished, or is at a point, an instance or a moving triangle. */
ALWAYS_INLINE void stream_other(const KernelScene *scene, StreamRay *lane, PendingRays *waiting,
                                StreamQueues *queues, bool shadow)
{
    if (lane->traversal.next == TRAVERSAL_LEAVE_INSTANCE) {
        traversal_leave_instance(lane->ray, &lane->traversal);
        copy_traversal_ray(lane);
    } else if (lane->traversal.next != TRAVERSAL_DONE) {
        traverse_primitive(scene, lane->ray, &lane->traversal, shadow, false);
        copy_traversal_ray(lane);
    } else {
        *lane->result = traversal_result(scene, &lane->traversal, shadow);
        if (!waiting->count) {
            return;
        }
        start_stream_ray(scene, lane, waiting);
    }
    queue_stream_ray(queues, lane, lane->traversal.next);
}

ALWAYS_INLINE void stream_all_primitives(const KernelScene *scene, StreamRayList list, bool curves,
                                         StreamHitList *hits)
{
    pad_list(list);
    hits->count = 0;
    for (size_t first = 0; first < list.count; first += LANES) {
        stream_primitives(scene, list.items + first, min((uint)(list.count - first), (uint)LANES),
                          curves, hits);
    }
}

ALWAYS_INLINE void queue_stream_rays(StreamQueues *queues, StreamRayList list)
{
    for (size_t i = 0; i < list.count; i++) {
        queue_stream_ray(queues, list.items[i], list.items[i]->traversal.next);
    }
}

/* For the instances among them, and harmlessly for the others. */
ALWAYS_INLINE void prefetch_instances(const KernelScene *scene, StreamRayList list)
{
    for (size_t i = 0; HAS(scene, FEATURE_INSTANCES) && i < list.count; i++) {
        const uint next = readable(list.items[i]->traversal.next) & ~BVH_LEAF;
        const uint index = FETCH(scene, bvh_primitives, next).object;
        const ObjectData *object = &FETCH(scene, objects, index == NONE ? 0 : index);
        PREFETCH(object);
        PREFETCH(&object->to_object);
        PREFETCH(&object->visibility);
        PREFETCH(&object->motion_steps);
    }
}

/* The three kinds are interleaved, so that each has time for its reads. */
ALWAYS_INLINE void stream_leaves(const KernelScene *scene, PendingRays *waiting,
                                 StreamQueues *queues, bool shadow)
{
    StreamRay *triangle_room[STREAM_RAYS + LANES];
    StreamRay *strand_room[STREAM_RAYS + LANES];
    StreamRay *other_room[STREAM_RAYS + 1];
    StreamRayList triangles = {triangle_room, 0};
    StreamRayList curves = {strand_room, 0};
    StreamRayList others = {other_room, 0};
    for (size_t i = 0; i < queues->at_item.count; i++) {
        StreamRay *lane = queues->at_item.items[i];
        const uint next = lane->traversal.next;
        const uint flags = FETCH(scene, bvh_primitives, readable(next) & ~BVH_LEAF).flags |
                           (next >= TRAVERSAL_LEAVE_INSTANCE ? NONE : 0);
        const bool other = flags & (PRIM_MOTION | OBJECT_KIND << PRIM_KIND_SHIFT);
        const bool curve = ((flags >> PRIM_KIND_SHIFT) & OBJECT_KIND) == PRIMITIVE_CURVE;
        list_if(&triangles, lane, !other);
        list_if(&curves, lane, curve);
        list_if(&others, lane, other - curve);
    }
    queues->at_item.count = 0;
    StreamHitList triangle_hits;
    StreamHitList curve_hits;
    prefetch_instances(scene, others);
    stream_all_primitives(scene, triangles, false, &triangle_hits);
    stream_all_primitives(scene, curves, true, &curve_hits);
    if (HAS(scene, FEATURE_CUTOUTS)) {
        prefetch_cutouts(scene, &triangle_hits);
    }
    for (size_t i = 0; i < others.count; i++) {
        stream_other(scene, others.items[i], waiting, queues, shadow);
    }
    stream_test_hits(scene, &curve_hits, true, shadow);
    queue_stream_rays(queues, curves);
    stream_test_hits(scene, &triangle_hits, false, shadow);
    queue_stream_rays(queues, triangles);
}

/* What trace_closest or trace_shadow would give for each ray. No ray's hit depends on the others.
 */
NOINLINE void trace_stream(const KernelScene *scene, const Ray *const *rays, size_t count,
                           Hit *hits, bool shadow)
{
    if (scene->params->bvh_root == NONE) { /* There is no first primitive. */
        for (size_t i = 0; i < count; i++) {
            hits[i] = hit_miss(rays[i]->t_max);
        }
        return;
    }
    StreamRay lanes[STREAM_RAYS];
    StreamRay *node_room[STREAM_RAYS + LANES];
    StreamRay *item_room[STREAM_RAYS + 1];
    const BvhNode *nodes = scene->bvh_nodes[0];
    StreamQueues queues = {
        {node_room, 0},
        {item_room, 0},
        {(uintptr_t)nodes, (uintptr_t)scene->bvh_primitives[0] - BVH_LEAF * sizeof(BvhPrimitive)}};
    PendingRays waiting = {rays, hits, count};
    for (size_t i = 0; i < STREAM_RAYS && waiting.count; i++) {
        start_stream_ray(scene, &lanes[i], &waiting);
        queue_stream_ray(&queues, &lanes[i], lanes[i].traversal.next);
    }
    while (queues.at_node.count + queues.at_item.count) {
        stream_all_nodes(nodes, &queues, shadow);
        if (queues.at_item.count >= queues.at_node.count / 2) {
            stream_leaves(scene, &waiting, &queues, shadow);
        }
    }
}

#endif
