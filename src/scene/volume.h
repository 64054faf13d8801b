/* Geometry that is made of voxel grids. It is a mesh too: the box around them. */
#ifndef CLEAVE_SCENE_VOLUME_H
#define CLEAVE_SCENE_VOLUME_H

#include "scene/scene.h"

enum { MAX_GRIDS = 256 }; /* Of one volume. */

/* Which components of the volume's velocity a grid holds, as a bit for each axis. */
unsigned grid_velocity_axes(const Grid *grid);

/* NULL when there is none. */
const Grid *volume_find_grid(const VoxelVolume *volume, const char *name);

/* Takes a complete grid over, in place of any of its name, and fits the box anew. After a failure
 * the grid is released, and the geometry is as it was. */
bool volume_add_grid(const Scene *scene, Geometry *geometry, Grid *grid, Error *error);

/* The last grid takes its place. */
void volume_remove_grid(const Scene *scene, Geometry *geometry, size_t index);

#endif
