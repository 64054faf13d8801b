/* Eight rays, each against its own node. */
#ifndef CLEAVE_KERNEL_NATIVE_WIDE_NODES_H
#define CLEAVE_KERNEL_NATIVE_WIDE_NODES_H

#include "kernel/native/stream_ray.h"

#include <stdint.h>

/* The interval of each ray that is inside each child's box. */
typedef struct BoxIntervals {
    float8 enter[BVH_WIDTH], leave[BVH_WIDTH];
} BoxIntervals;

ALWAYS_INLINE float8 byte_lanes(float8 words, int byte)
{
    return __builtin_convertvector(((int8)words >> (8 * byte)) & 255, float8);
}

ALWAYS_INLINE void clip_spans(BoxIntervals *spans, float8 lows, float8 highs, float8 slope,
                              float8 offset)
{
    const float8 firsts = by_sign(slope, highs, lows);
    const float8 lasts = by_sign(slope, lows, highs);
#pragma unroll
    for (int i = 0; i < BVH_WIDTH; i++) {
        spans->enter[i] = wide_max(byte_lanes(firsts, i) * slope + offset, spans->enter[i]);
        spans->leave[i] = wide_min(byte_lanes(lasts, i) * slope + offset, spans->leave[i]);
    }
}

ALWAYS_INLINE BoxIntervals intersect_boxes(const void *const *lanes, const void *const *nodes)
{
    const Wide4 origin = gather_lanes(lanes, offsetof(StreamRay, origin));
    const Wide4 inverse = gather_lanes(lanes, offsetof(StreamRay, inverse));
    const Wide4 head = gather_lanes(nodes, offsetof(BvhNode, origin));
    const Wide3 offset = wide_multiply(wide_subtract(head.xyz, origin.xyz), inverse.xyz);
    BoxIntervals spans = {{origin.w, origin.w, origin.w, origin.w},
                          {inverse.w, inverse.w, inverse.w, inverse.w}};
    const Wide4 tail = gather_lanes(nodes, offsetof(BvhNode, low_z));
    const Wide3 slope = wide_multiply((Wide3){head.w, tail.xyz.z, tail.w}, inverse.xyz);
    clip_spans(&spans, tail.xyz.x, tail.xyz.y, slope.z, offset.z);
    const Wide4 sides = gather_lanes(nodes, offsetof(BvhNode, low_x));
    clip_spans(&spans, sides.xyz.x, sides.xyz.y, slope.x, offset.x);
    clip_spans(&spans, sides.xyz.z, sides.w, slope.y, offset.y);
    return spans;
}

/* As traverse_node, but it only stacks the children, the first on top. A ray may be listed
 * more than once. */
ALWAYS_INLINE void stream_nodes(const BvhNode *tree, StreamRay *const *lanes, bool shadow)
{
    const void *nodes[LANES];
    for (uint i = 0; i < LANES; i++) {
        nodes[i] = &tree[lanes[i]->traversal.next];
    }
    const BoxIntervals spans = intersect_boxes((const void *const *)lanes, nodes);
    int8 keys[BVH_WIDTH]; /* A distance, or negative for a miss; the low bits name the child. */
    const int key_bits = shadow ? INT32_MIN : ~3;
    int8 counts = 0;
#pragma unroll
    for (int i = 0; i < BVH_WIDTH; i++) {
        const int8 missed = spans.enter[i] > spans.leave[i] * BOX_MARGIN;
        keys[i] = (((int8)CHILD_DISTANCE(spans.enter[i], spans.leave[i]) | missed) & key_bits) | i;
        counts += missed;
    }
    counts += BVH_WIDTH;
    order_lanes(&keys[0], &keys[1]);
    order_lanes(&keys[2], &keys[3]);
    order_lanes(&keys[0], &keys[2]);
    order_lanes(&keys[1], &keys[3]);
    order_lanes(&keys[1], &keys[2]);
    const Wide4 turned =
        transpose_halves((float8)keys[0], (float8)keys[1], (float8)keys[2], (float8)keys[3]);
    const float8 orders[4] = {turned.xyz.x, turned.xyz.y, turned.xyz.z, turned.w};
    uint depths[LANES];
#pragma unroll
    for (int i = 0; i < LANES; i++) {
        depths[i] = lanes[i]->traversal.depth;
    }
#pragma unroll
    for (int i = 0; i < LANES; i++) {
        const float8 both =
            pick_in_halves(load_pair(nodes, i % 4, offsetof(BvhNode, child)), (int8)orders[i % 4]);
        const float4 children = i < 4 ? both.lo : both.hi;
        __builtin_memcpy(&lanes[i]->stack[depths[i]], &children, sizeof children);
        lanes[i]->traversal.depth = depths[i] + counts[i];
    }
}

#endif
