/* Finds and interpolates the voxels of a grid. `grid` is where it starts in `voxels`. */
#ifndef CLEAVE_KERNEL_GEOMETRY_VOXELS_H
#define CLEAVE_KERNEL_GEOMETRY_VOXELS_H

#include "kernel/geometry/attribute.h"
#include "kernel/math/hash.h"

INLINE GLOBAL const VoxelGrid *voxel_header(const KernelScene *scene, uint grid)
{
    return (GLOBAL const VoxelGrid *)&FETCH(scene, voxels, grid);
}

/* A voxel's place in a node of 2^`shift` voxels a side, whose entries are 2^`child_shift`. */
INLINE uint voxel_slot(uint x, uint y, uint z, uint shift, uint child_shift)
{
    const uint bits = shift - child_shift;
    const uint mask = (1U << bits) - 1;
    return (x >> child_shift & mask) | (y >> child_shift & mask) << bits |
           (z >> child_shift & mask) << 2 * bits;
}

/* Here and below, the voxel must be within the root. */
INLINE uint voxel_root_word(const KernelScene *scene, uint grid, uint x, uint y, uint z)
{
    GLOBAL const uint *size = voxel_header(scene, grid)->root_size;
    const uint slot =
        (x >> UPPER_SHIFT) + size[0] * ((y >> UPPER_SHIFT) + size[1] * (z >> UPPER_SHIFT));
    return grid + VOXEL_HEADER_WORDS + slot;
}

/* The entry of the leaf or the tile that holds a voxel. */
INLINE uint voxel_entry(const KernelScene *scene, uint grid, uint x, uint y, uint z)
{
    uint entry = FETCH(scene, voxels, voxel_root_word(scene, grid, x, y, z));
    if (!(entry & VOXEL_TILE)) {
        entry = FETCH(scene, voxels, grid + entry + voxel_slot(x, y, z, UPPER_SHIFT, LOWER_SHIFT));
    }
    if (!(entry & VOXEL_TILE)) {
        entry = FETCH(scene, voxels, grid + entry + voxel_slot(x, y, z, LOWER_SHIFT, LEAF_SHIFT));
    }
    return entry;
}

INLINE float voxel_float(const KernelScene *scene, uint word)
{
    return as_float(FETCH(scene, voxels, word));
}

/* What a leaf of one component stores for a voxel: its value, or its level. */
INLINE float stored_voxel(const KernelScene *scene, uint leaf, uint slot, bool is_quantised)
{
    return is_quantised
               ? (float)(FETCH(scene, voxels, leaf + 2 + slot / 2) >> (slot % 2 * 16) & 0xffffU)
               : voxel_float(scene, leaf + 2 + slot);
}

INLINE float value_of_stored(const KernelScene *scene, uint leaf, float stored, bool is_quantised)
{
    if (!is_quantised) {
        return stored;
    }
    const float low = voxel_float(scene, leaf);
    return low + (voxel_float(scene, leaf + 1) - low) * (stored * (1.0f / VOXEL_LEVELS));
}

/* One number is repeated in x, y and z. A missing w is 1. */
INLINE float4 voxel_value(const KernelScene *scene, uint grid, uint entry, uint slot)
{
    GLOBAL const VoxelGrid *header = voxel_header(scene, grid);
    const uint components = header->components;
    const uint node = grid + (entry & ~VOXEL_TILE);
    if (components == 1) {
        const bool is_quantised = header->is_quantised;
        const float value =
            entry & VOXEL_TILE
                ? voxel_float(scene, node)
                : value_of_stored(scene, node, stored_voxel(scene, node, slot, is_quantised),
                                  is_quantised);
        return vec4(value, value, value, 1);
    }
    const uint first = node + (entry & VOXEL_TILE ? 0 : (2 + slot) * components);
    return vec4(voxel_float(scene, first), voxel_float(scene, first + 1),
                voxel_float(scene, first + 2), components > 3 ? voxel_float(scene, first + 3) : 1);
}

/* The usual case: the eight voxels from `slot` on are in one leaf of one component. */
INLINE float interpolate_in_leaf(const KernelScene *scene, uint leaf, uint slot, float3 t,
                                 bool is_quantised)
{
    const float4 left = vec4(stored_voxel(scene, leaf, slot, is_quantised),
                             stored_voxel(scene, leaf, slot + 8, is_quantised),
                             stored_voxel(scene, leaf, slot + 64, is_quantised),
                             stored_voxel(scene, leaf, slot + 72, is_quantised));
    const float4 right = vec4(stored_voxel(scene, leaf, slot + 1, is_quantised),
                              stored_voxel(scene, leaf, slot + 9, is_quantised),
                              stored_voxel(scene, leaf, slot + 65, is_quantised),
                              stored_voxel(scene, leaf, slot + 73, is_quantised));
    const float4 rows = left + (right - left) * t.x;
    return value_of_stored(
        scene, leaf, mix(mix(rows.x, rows.y, t.y), mix(rows.z, rows.w, t.y), t.z), is_quantised);
}

/* Of a voxel that is `offset` away: a tent, or a cubic B-spline. */
INLINE float voxel_weight(float offset, bool is_cubic)
{
    const float inner = fmax(1.0f - fabs(offset), 0.0f);
    const float outer = 2.0f - fabs(offset);
    return is_cubic ? (outer * outer * outer - 4.0f * inner * inner * inner) * (1.0f / 6.0f)
                    : inner;
}

/* Any filter, over any nodes. `first` is the lowest voxel that counts, and the point is `t` on.
 * Colours are weighed by their alphas, so that the empty voxels around smoke do not darken it. */
INLINE float4 filter_voxels(const KernelScene *scene, uint grid, float3 first, float3 t,
                            bool is_cubic)
{
    const uint shift = is_cubic ? 2 : 1;
    float4 sum = vec4(0, 0, 0, 0);
    for (uint row = 0; row < 1U << 2 * shift; row++) {
        const uint up = row & ((1U << shift) - 1);
        const uint y = (uint)first.y + up;
        const uint z = (uint)first.z + (row >> shift);
        const float weight = voxel_weight((float)up - t.y, is_cubic) *
                             voxel_weight((float)(row >> shift) - t.z, is_cubic);
        uint entry = 0;
        for (uint along = 0; along < 1U << shift; along++) {
            const uint x = (uint)first.x + along;
            entry = along && x % 8 ? entry : voxel_entry(scene, grid, x, y, z);
            const float4 value =
                voxel_value(scene, grid, entry, voxel_slot(x, y, z, LEAF_SHIFT, 0));
            sum += vec4(value.x, value.y, value.z, 1) *
                   (value.w * weight * voxel_weight((float)along - t.x, is_cubic));
        }
    }
    if (voxel_header(scene, grid)->components > 3 && sum.w > 0.0f) {
        sum.xyz /= sum.w;
    }
    return sum;
}

/* Whether four voxels along each axis from `first` are. */
INLINE bool is_within_root(GLOBAL const VoxelGrid *header, float3 first)
{
    const float3 size = vec3(header->root_size[0], header->root_size[1], header->root_size[2]);
    return first.x >= 0.0f && first.y >= 0.0f && first.z >= 0.0f &&
           min3(size * (float)(1 << UPPER_SHIFT) - first) >= 4.0f;
}

/* Three numbers in (0, 1), of ten bits each. */
INLINE float3 voxel_jitter(uint bits)
{
    return (vec3(bits >> 22, bits >> 12 & 1023, bits >> 2 & 1023) + 0.5f) * (1.0f / 1024.0f);
}

typedef struct VoxelPlace {
    uint entry, slot;
} VoxelPlace;

/* Falls in each voxel near `index` with the odds of the filter's weights: a tent is two boxes
 * convolved, and the spline four. */
ALWAYS_INLINE float3 jittered_index(float3 index, bool is_cubic, uint bits)
{
    index += voxel_jitter(bits);
    if (is_cubic) {
        index += voxel_jitter(hash_combine(bits, 0)) + voxel_jitter(hash_combine(bits, 1)) - 1.0f;
    }
    return index;
}

ALWAYS_INLINE VoxelPlace choose_place(const KernelScene *scene, uint grid, float3 index,
                                      bool is_cubic, uint bits)
{
    index = jittered_index(index, is_cubic, bits);
    VoxelPlace place = {VOXEL_TILE | VOXEL_BACKGROUND, 0};
    if (is_within_root(voxel_header(scene, grid), index)) {
        const uint x = (uint)index.x;
        const uint y = (uint)index.y;
        const uint z = (uint)index.z;
        place.entry = voxel_entry(scene, grid, x, y, z);
        place.slot = voxel_slot(x, y, z, LEAF_SHIFT, 0);
    }
    return place;
}

INLINE void prefetch_voxel(const KernelScene *scene, uint grid, VoxelPlace place)
{
    GLOBAL const VoxelGrid *header = voxel_header(scene, grid);
    const uint node = grid + (place.entry & ~VOXEL_TILE);
    const uint word = (2 + (place.slot >> header->is_quantised)) * header->components;
    const uint first = node + (place.entry & VOXEL_TILE ? 0 : word);
    PREFETCH(&FETCH(scene, voxels, first));
    PREFETCH(&FETCH(scene, voxels, header->is_quantised ? node : first + header->components - 1));
}

/* From a point in the object's space. */
INLINE float3 voxel_index(const KernelScene *scene, uint grid, float3 point)
{
    return affine_point(LOAD_AFFINE(voxel_header(scene, grid)->to_index), point);
}

INLINE uint voxel_choice_bits(float3 point, uint seed)
{
    return hash_combine(as_uint(point.x) * 0x85ebca6bU + as_uint(point.y) * 0xc2b2ae35U + seed,
                        as_uint(point.z));
}

/* A voxel whose mean is what sample_voxels gives. The choice follows from the point, so a shader
 * that runs there twice agrees with itself. */
MAYBE_INLINE float4 choose_voxel(const KernelScene *scene, uint grid, float3 point, bool is_cubic,
                                 uint seed)
{
    const uint bits = voxel_choice_bits(point, seed);
    const float3 index = voxel_index(scene, grid, point);
    const VoxelPlace place = choose_place(scene, grid, index, is_cubic, bits);
    return voxel_value(scene, grid, place.entry, place.slot);
}

/* At a point in the object's space. */
MAYBE_INLINE float4 sample_voxels(const KernelScene *scene, uint grid, float3 point, bool is_cubic)
{
    GLOBAL const VoxelGrid *header = voxel_header(scene, grid);
    const float3 index = voxel_index(scene, grid, point);
    const float3 first = floor(index) - (is_cubic ? 1.0f : 0.0f);
    if (!is_within_root(header, first)) {
        return voxel_value(scene, grid, VOXEL_TILE | VOXEL_BACKGROUND, 0);
    }
    const uint x = (uint)first.x;
    const uint y = (uint)first.y;
    const uint z = (uint)first.z;
    if (is_cubic || header->components > 1 || x % 8 == 7 || y % 8 == 7 || z % 8 == 7) {
        return filter_voxels(scene, grid, first, index - first, is_cubic);
    }
    const uint entry = voxel_entry(scene, grid, x, y, z);
    const float value =
        entry & VOXEL_TILE
            ? voxel_float(scene, grid + (entry & ~VOXEL_TILE))
            : interpolate_in_leaf(scene, grid + entry, voxel_slot(x, y, z, LEAF_SHIFT, 0),
                                  index - first, header->is_quantised);
    return vec4(value, value, value, 1);
}

/* Where what is at `position` at `time` was at the grids' own time, in the world. The velocity is
 * taken from one step back along itself (semi-Lagrangian advection). */
MAYBE_INLINE float3 advected_position(const KernelScene *scene, uint object, float3 position,
                                      float time)
{
    const uint list = FETCH(scene, objects, object).grids;
    const uint shutter = FETCH(scene, attributes, list).offset;
    const float step = FETCH(scene, attribute_values, shutter) *
                       (time - FETCH(scene, attribute_values, shutter + 1));
    const float3 own = affine_point(object_to_local(scene, object, time), position);
    float3 shift = splat3(0);
    for (uint pass = 0; pass < 2; pass++) {
        float3 velocity = splat3(0);
        for (uint i = list + 1; FETCH(scene, attributes, i).id == GRID_VELOCITY; i++) {
            const AttributeEntry entry = FETCH(scene, attributes, i);
            velocity += sample_voxels(scene, entry.offset, own - shift, false).xyz *
                        vec3(entry.domain & 1, entry.domain >> 1 & 1, entry.domain >> 2);
        }
        shift = velocity * step;
    }
    return position - affine_direction(object_to_world(scene, object, time), shift);
}

#endif
