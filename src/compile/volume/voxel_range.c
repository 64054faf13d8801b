/* The least and the greatest voxel in a box, from the leaves' own ranges where those decide it. */
#include "compile/volume/voxel_tree.h"

#include "compiled/stored.h"

/* Indices from `low` to `high`, with both. */
typedef struct IndexBox {
    int low[3], high[3];
} IndexBox;

typedef struct RangeSearch {
    const uint *tree;
    const VoxelGrid *header;
    float *range;
} RangeSearch;

static void include(float range[2], float low, float high)
{
    range[0] = MIN(range[0], low);
    range[1] = MAX(range[1], high);
}

static void include_value(const RangeSearch *search, uint offset)
{
    for (size_t k = 0; k < search->header->components; k++) {
        const float value = float_of_bits(search->tree[offset + k]);
        include(search->range + 2 * k, value, value);
    }
}

static void search_levels(const uint *leaf, IndexBox box, float range[2])
{
    uint least = 0xffff;
    uint most = 0;
    for (int z = box.low[2]; z <= box.high[2]; z++) {
        for (int y = box.low[1]; y <= box.high[1]; y++) {
            const uint *row = leaf + 2 + (ptrdiff_t)(4 * y + 32 * z);
            for (int x = box.low[0]; x <= box.high[0]; x++) {
                const uint level = row[x >> 1] >> (x & 1) * 16 & 0xffff;
                least = MIN(least, level);
                most = MAX(most, level);
            }
        }
    }
    const float low = float_of_bits(leaf[0]);
    const float step = (float_of_bits(leaf[1]) - low) / VOXEL_LEVELS;
    include(range, low + step * (float)least, low + step * (float)most);
}

/* Here and below, `box` counts from the node's corner, and is within the node. */
static void search_leaf(const RangeSearch *search, uint leaf, IndexBox box)
{
    const uint components = search->header->components;
    const bool is_whole = !(box.low[0] | box.low[1] | box.low[2]) &&
                          (box.high[0] & box.high[1] & box.high[2]) == GRID_LEAF_SIDE - 1;
    bool is_settled = true;
    for (size_t k = 0; k < components; k++) {
        const float low = float_of_bits(search->tree[leaf + 2 * k]);
        const float high = float_of_bits(search->tree[leaf + 2 * k + 1]);
        if (is_whole) {
            include(search->range + 2 * k, low, high);
        }
        is_settled &= low >= search->range[2 * k] && high <= search->range[2 * k + 1];
    }
    if (is_settled) {
        return;
    }
    if (search->header->is_quantised) {
        search_levels(search->tree + leaf, box, search->range);
        return;
    }
    for (int z = box.low[2]; z <= box.high[2]; z++) {
        for (int y = box.low[1]; y <= box.high[1]; y++) {
            for (int x = box.low[0]; x <= box.high[0]; x++) {
                include_value(search, leaf + (uint)(2 + x + 8 * y + 64 * z) * components);
            }
        }
    }
}

/* A node has `size` entries along each axis, each of 2^`shift` voxels a side. */
/* NOLINTNEXTLINE(misc-no-recursion): a tree has three levels. */
static void search_node(const RangeSearch *search, uint node, const uint size[3], int shift,
                        IndexBox box)
{
    static const uint upper[3] = {32, 32, 32};
    static const uint lower[3] = {16, 16, 16};
    int at[3] = {box.low[0] >> shift, box.low[1] >> shift, box.low[2] >> shift};
    while (at[2] <= box.high[2] >> shift) {
        const uint entry =
            search->tree[node + (uint)at[0] + size[0] * ((uint)at[1] + size[1] * (uint)at[2])];
        IndexBox part;
        for (int axis = 0; axis < 3; axis++) {
            part.low[axis] = MAX(box.low[axis] - (at[axis] << shift), 0);
            part.high[axis] = MIN(box.high[axis] - (at[axis] << shift), (1 << shift) - 1);
        }
        if (entry & VOXEL_TILE) {
            include_value(search, entry & ~VOXEL_TILE);
        } else if (shift == LEAF_SHIFT) {
            search_leaf(search, entry, part);
        } else {
            search_node(search, entry, shift == UPPER_SHIFT ? upper : lower,
                        shift == UPPER_SHIFT ? LOWER_SHIFT : LEAF_SHIFT, part);
        }
        for (int axis = 0; ++at[axis] > box.high[axis] >> shift && axis < 2; axis++) {
            at[axis] = box.low[axis] >> shift;
        }
    }
}

void voxel_tree_range(const uint *tree, Bounds box, int margin, float *range)
{
    const RangeSearch search = {tree, (const VoxelGrid *)tree, range};
    for (size_t k = 0; k < search.header->components; k++) {
        range[2 * k] = INFINITY;
        range[2 * k + 1] = -INFINITY;
    }
    const Transform to_index = load_transform(&search.header->to_index);
    const Bounds indices = transform_bounds(&to_index, box);
    IndexBox inside;
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++) {
        const float last = (float)((search.header->root_size[axis] << UPPER_SHIFT) - 1);
        const float low = floorf(vec3_component(indices.low, axis)) - (float)margin;
        const float high = ceilf(vec3_component(indices.high, axis)) + (float)margin;
        if (!(low >= 0 && high <= last)) {
            include_value(&search, VOXEL_BACKGROUND);
        }
        is_inside &= high >= 0 && low <= last;
        inside.low[axis] = (int)fminf(fmaxf(low, 0), last);
        inside.high[axis] = (int)fminf(fmaxf(high, 0), last);
    }
    if (is_inside) {
        search_node(&search, VOXEL_HEADER_WORDS, search.header->root_size, UPPER_SHIFT, inside);
    }
}
