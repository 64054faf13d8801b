/* What only a pass over all of a grid's values can tell. */
#ifndef CLEAVE_VOXEL_SURVEY_H
#define CLEAVE_VOXEL_SURVEY_H

#include "voxel/grid.h"

/* The largest magnitude of each component. */
bool grid_peaks(const Grid *grid, float peaks[GRID_MAX_COMPONENTS], Error *error);

/* Narrows the header's box to the voxels that have a component of more than this magnitude. */
bool grid_clip(Grid *grid, float threshold, Error *error);

#endif
