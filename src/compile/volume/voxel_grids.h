/* Loads the voxel grids that shaders read, and gives each object its list of them. */
#ifndef CLEAVE_COMPILE_VOLUME_VOXEL_GRIDS_H
#define CLEAVE_COMPILE_VOLUME_VOXEL_GRIDS_H

#include "compile/context.h"

/* After the shapes and the objects' attributes. */
bool compile_voxel_grids(Compiler *compiler, Error *error);

/* The voxels of an object's geometry; they may have no grid. */
const VoxelVolume *object_voxels(const Scene *scene, uint object);

/* Whether velocities move an object's grids while the shutter is open. */
bool object_is_advected(const CompiledScene *out, uint object);

#endif
