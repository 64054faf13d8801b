/* Builds the trees of kernel/data/voxels.h, and reads bounds from them. */
#ifndef CLEAVE_COMPILE_VOLUME_VOXEL_TREE_H
#define CLEAVE_COMPILE_VOLUME_VOXEL_TREE_H

#include "base/log.h"
#include "compiled/scene.h"
#include "voxel/grid.h"

/* Appends a grid to `voxels`. With `quantise`, a grid of one component takes 16 bits a voxel. */
bool voxel_tree_append(CompiledScene *out, const Grid *grid, bool quantise, const Log *log,
                       Error *error);

/* The least and the greatest of each component, in turn, among the voxels within `margin` of a box
 * in the object's space. */
void voxel_tree_range(const uint *tree, Bounds box, int margin, float *range);

#endif
