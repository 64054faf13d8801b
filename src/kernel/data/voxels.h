/* Voxel grids as they lie in `voxels`.
 *
 * A grid is NanoVDB's tree (Museth 2021, "NanoVDB: A GPU-Friendly and Portable VDB Data Structure
 * for Real-Time Rendering and Simulation") in 32-bit words, so that it can be paged: a root, upper
 * nodes of 32^3 entries, lower nodes of 16^3, and leaves of 8^3 voxels, all with x the fastest. The
 * root is a plain table, and there are no masks.
 *
 * An entry is the offset of a child from the grid's header, or VOXEL_TILE plus that of one value. A
 * leaf has the least and the greatest value of each component, and then its voxels. */
#ifndef CLEAVE_KERNEL_DATA_VOXELS_H
#define CLEAVE_KERNEL_DATA_VOXELS_H

#include "kernel/data/scalars.h"

#define VOXEL_TILE 0x80000000U

/* The log2 of the voxels along a node's side. */
enum { LEAF_SHIFT = 3, LOWER_SHIFT = 7, UPPER_SHIFT = 12 };

/* A grid starts at a multiple of this many words, so its header is within one page. Its background
 * value is the header's last member, and its root follows the header. */
enum { VOXEL_HEADER_WORDS = 32, VOXEL_BACKGROUND = VOXEL_HEADER_WORDS - 4 };

#define VOXEL_LEVELS 65535.0f

typedef struct ALIGNED VoxelGrid {
    StoredTransform to_index; /* From the object's space. Indices count from the root's corner. */
    uint root_size[3];
    uint components;
    /* Each voxel is 16 bits: a level between its leaf's least value and its greatest. */
    uint is_quantised;
    uint is_signed; /* Some value is negative. */
    uint unused[10];
    float background[4];
} VoxelGrid;

/* An object's grids are a list in `attributes`, whose offsets are in `voxels`. These ids are for
 * velocity blur: a grid whose `domain` has a bit for each axis that it gives, and two floats in
 * `attribute_values`, the distance that a unit of velocity carries and the grids' own time. */
#define GRID_VELOCITY (NONE - 1)
#define GRID_SHUTTER (NONE - 2)

/* The `domain` of the other entries. While majorants are probed, a grid is replaced by a value in
 * `attribute_values` for each probe, and the point's `u` counts the probes. */
enum { GRID_OF_VOXELS, GRID_OF_PROBES };

#endif
