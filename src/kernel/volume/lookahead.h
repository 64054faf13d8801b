/* Asks memory for the voxels that a volume's shader is about to read.
 *
 * A CPU thread would wait for each grid in turn at each tentative collision. Where the next one
 * lies does not depend on the medium, so its voxels are asked for before the present one is shaded.
 * A GPU has other rays to run while it waits. */
#ifndef CLEAVE_KERNEL_VOLUME_LOOKAHEAD_H
#define CLEAVE_KERNEL_VOLUME_LOOKAHEAD_H

#include "kernel/volume/medium.h"

enum { MAX_VOXEL_REQUESTS = 4 };

typedef struct VoxelRequest {
    uint grid;
    uint word; /* That holds the entry of the voxel's leaf or tile. */
    VoxelPlace place;
} VoxelRequest;

INLINE bool looks_ahead(const KernelScene *scene)
{
    return IS_NATIVE && HAS(scene, FEATURE_VOXELS);
}

/* Goes down the tree, but for the last entry, which is seldom in the cache. A filter's voxels lie
 * around the nearest one. False outside the root. */
INLINE bool begin_request(const KernelScene *scene, uint grid, float3 point,
                          GLOBAL const VoxelLookupOp *op, VoxelRequest *request)
{
    float3 index = voxel_index(scene, grid, point);
    index = op->is_random
                ? jittered_index(index, op->is_cubic, voxel_choice_bits(point, op->attribute))
                : index + 0.5f;
    if (!is_within_root(voxel_header(scene, grid), index)) {
        return false;
    }
    const uint x = (uint)index.x;
    const uint y = (uint)index.y;
    const uint z = (uint)index.z;
    uint word = voxel_root_word(scene, grid, x, y, z);
    if (!(FETCH(scene, voxels, word) & VOXEL_TILE)) {
        word = grid + FETCH(scene, voxels, word) + voxel_slot(x, y, z, UPPER_SHIFT, LOWER_SHIFT);
    }
    if (!(FETCH(scene, voxels, word) & VOXEL_TILE)) {
        word = grid + FETCH(scene, voxels, word) + voxel_slot(x, y, z, LOWER_SHIFT, LEAF_SHIFT);
    }
    const VoxelRequest begun = {grid, word, {0, voxel_slot(x, y, z, LEAF_SHIFT, 0)}};
    *request = begun;
    return true;
}

/* Waits overlap only if they follow closely, so each step is taken for all grids together. Where
 * velocity blur will move the point is not yet known. */
INLINE void prefetch_medium(const KernelScene *scene, const Ray *ray, VolumeProbe probe)
{
    GLOBAL const VolumeData *volume = &scene->volumes[probe.entry];
    if ((volume->flags & (VOLUME_VOXELS | VOLUME_ADVECTED)) != VOLUME_VOXELS) {
        return;
    }
    const float3 point = affine_point(object_to_local(scene, volume->object, ray->time),
                                      ray->origin + ray->direction * probe.t);
    const uint grids = FETCH(scene, objects, volume->object).grids;
    VoxelRequest requests[MAX_VOXEL_REQUESTS];
    uint count = 0;
    for (GLOBAL const uint *words = scene->programs + scene->shaders[volume->shader].volume;
         (*words & HEADER_OPCODE) != OP_END && count < MAX_VOXEL_REQUESTS;
         words += *words >> HEADER_LENGTH_SHIFT) {
        GLOBAL const VoxelLookupOp *op = (GLOBAL const VoxelLookupOp *)words;
        if ((*words & HEADER_OPCODE) == OP_VOXEL_LOOKUP && lookup_matters(op, ray->flags)) {
            const AttributeEntry entry = attribute_search(scene, grids, op->attribute);
            count +=
                entry.id != NONE && begin_request(scene, entry.offset, point, op, &requests[count]);
        }
    }
    for (uint i = 0; i < count; i++) {
        requests[i].place.entry = FETCH(scene, voxels, requests[i].word);
    }
    for (uint i = 0; i < count; i++) {
        prefetch_voxel(scene, requests[i].grid, requests[i].place);
    }
}

#endif
