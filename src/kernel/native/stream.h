/* Traces many rays on a CPU. One ray alone mostly waits: for the next node to come from memory, or
 * after a branch that could not be predicted. So a few dozen take steps in turn, eight at a time.
 * A step has no branch, and asks for what the ray's next step will read. Rarer items are left to
 * bvh/walk.h. */
#ifndef CLEAVE_KERNEL_NATIVE_STREAM_H
#define CLEAVE_KERNEL_NATIVE_STREAM_H

#include "kernel/native/wide_items.h"
#include "kernel/native/wide_nodes.h"

#include <stdint.h>

enum { WALKERS = 64 };

typedef struct WalkerList {
    Walker **items;
    size_t count;
} WalkerList;

/* Who takes which step next. */
typedef struct Turns {
    WalkerList at_node, at_item;
    uintptr_t starts[2]; /* Where a node's number counts from, and where an item's does. */
} Turns;

/* Adds the walker if `wanted` is 1, without a branch. */
ALWAYS_INLINE void list_if(WalkerList *list, Walker *walker, size_t wanted)
{
    list->items[list->count] = walker;
    list->count += wanted;
}

/* The first item stands in for what is neither a node nor an item: even asking for an address that
 * is not mapped is slow. */
ALWAYS_INLINE uint readable(uint next)
{
    return next & (next >= WALK_LEAVE_INSTANCE ? BVH_LEAF : NONE);
}

ALWAYS_INLINE void queue_walker(Turns *turns, Walker *walker, uint next)
{
    static const size_t sizes[2] = {sizeof(BvhNode), sizeof(BvhItem)};
    const size_t leaf = next >> 31;
    const uintptr_t address = turns->starts[leaf] + readable(next) * sizes[leaf];
    /* NOLINTBEGIN(performance-no-int-to-ptr): the choice of array must not be a branch. */
    __builtin_prefetch((const void *)address);
    __builtin_prefetch((const void *)(address + sizeof(BvhItem) - 1));
    /* NOLINTEND(performance-no-int-to-ptr) */
    list_if(&turns->at_node, walker, 1 - leaf);
    list_if(&turns->at_item, walker, leaf);
}

/* Fills the lanes after a list's end with its last walker. */
ALWAYS_INLINE void pad_list(WalkerList list)
{
    for (size_t i = 0; list.count && i < LANES - 1; i++) {
        list.items[list.count + i] = list.items[list.count - 1];
    }
}

/* A step for every walker that is at a node. Each group is queued after the next group's boxes have
 * been tested, so that its requests to memory overlap arithmetic. */
ALWAYS_INLINE void stream_all_nodes(const BvhNode *tree, Turns *turns)
{
    const WalkerList list = turns->at_node;
    pad_list(list);
    turns->at_node.count = 0;
    size_t queued = 0;
    for (size_t first = 0; queued < list.count; first += LANES) {
        if (first < list.count) {
            stream_nodes(tree, list.items + first);
        }
        for (const size_t end = first < list.count ? first : list.count; queued < end; queued++) {
            Walker *walker = list.items[queued];
            walker->walk.next = walker->stack[--walker->walk.depth];
            walker->walk.hit.steps++;
            queue_walker(turns, walker, walker->walk.next);
        }
    }
}

/* The rays that have not been started. */
typedef struct Waiting {
    const Ray *const *rays;
    Hit *hits;
    size_t count;
} Waiting;

ALWAYS_INLINE void start_walker(const KernelScene *scene, Walker *walker, Waiting *waiting)
{
    walker->ray = *waiting->rays++;
    walker->result = waiting->hits++;
    waiting->count--;
    walker->walk = walk_begin(scene, walker->ray, walker->stack);
    walk_push(&walker->walk, WALK_DONE);
    copy_aim(walker);
}

/* A step for a walker that has finished, or is at a point, an instance or a moving triangle. */
ALWAYS_INLINE void stream_other(const KernelScene *scene, Walker *walker, Waiting *waiting,
                                Turns *turns, bool shadow)
{
    if (walker->walk.next != WALK_DONE) {
        walk_item(scene, walker->ray, &walker->walk, shadow);
        copy_aim(walker);
    } else {
        *walker->result = walker->walk.hit;
        if (!waiting->count) {
            return;
        }
        start_walker(scene, walker, waiting);
    }
    queue_walker(turns, walker, walker->walk.next);
}

ALWAYS_INLINE void stream_all_primitives(const KernelScene *scene, WalkerList list, Turns *turns,
                                         bool strands, bool shadow)
{
    pad_list(list);
    for (size_t first = 0; first < list.count; first += LANES) {
        stream_primitives(scene, list.items + first, min((uint)(list.count - first), (uint)LANES),
                          strands, shadow);
    }
    for (size_t i = 0; i < list.count; i++) {
        queue_walker(turns, list.items[i], list.items[i]->walk.next);
    }
}

ALWAYS_INLINE void stream_items(const KernelScene *scene, Waiting *waiting, Turns *turns,
                                bool shadow)
{
    Walker *triangle_room[WALKERS + LANES];
    Walker *strand_room[WALKERS + LANES];
    Walker *other_room[WALKERS + 1];
    WalkerList triangles = {triangle_room, 0};
    WalkerList strands = {strand_room, 0};
    WalkerList others = {other_room, 0};
    for (size_t i = 0; i < turns->at_item.count; i++) {
        Walker *walker = turns->at_item.items[i];
        const uint next = walker->walk.next;
        const uint flags = FETCH(scene, bvh_items, readable(next) & ~BVH_LEAF).flags |
                           (next >= WALK_LEAVE_INSTANCE ? NONE : 0);
        const bool other = flags & (ITEM_MOVES | OBJECT_KIND << ITEM_KIND_SHIFT);
        const bool strand = ((flags >> ITEM_KIND_SHIFT) & OBJECT_KIND) == PRIMITIVE_CURVE;
        list_if(&triangles, walker, !other);
        list_if(&strands, walker, strand);
        list_if(&others, walker, other - strand);
    }
    turns->at_item.count = 0;
    stream_all_primitives(scene, triangles, turns, false, shadow);
    stream_all_primitives(scene, strands, turns, true, shadow);
    for (size_t i = 0; i < others.count; i++) {
        stream_other(scene, others.items[i], waiting, turns, shadow);
    }
}

/* What trace_closest or trace_shadow would give for each ray. No ray's hit depends on the others.
 */
OUTLINE void trace_stream(const KernelScene *scene, const Ray *const *rays, size_t count, Hit *hits,
                          bool shadow)
{
    if (scene->params->bvh_root == NONE) { /* There is no first item. */
        for (size_t i = 0; i < count; i++) {
            hits[i] = hit_nothing(rays[i]->t_max);
        }
        return;
    }
    Walker walkers[WALKERS];
    Walker *node_room[WALKERS + LANES];
    Walker *item_room[WALKERS + 1];
    const BvhNode *nodes = scene->bvh_nodes[0];
    Turns turns = {{node_room, 0},
                   {item_room, 0},
                   {(uintptr_t)nodes, (uintptr_t)scene->bvh_items[0] - BVH_LEAF * sizeof(BvhItem)}};
    Waiting waiting = {rays, hits, count};
    for (size_t i = 0; i < WALKERS && waiting.count; i++) {
        start_walker(scene, &walkers[i], &waiting);
        queue_walker(&turns, &walkers[i], walkers[i].walk.next);
    }
    while (turns.at_node.count + turns.at_item.count) {
        stream_all_nodes(nodes, &turns);
        if (turns.at_item.count >= turns.at_node.count / 2) {
            stream_items(scene, &waiting, &turns, shadow);
        }
    }
}

#endif
