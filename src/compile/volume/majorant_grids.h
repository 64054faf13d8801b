/* The majorant grids, which tell rays where volumes are dense and where they change. */
#ifndef CLEAVE_COMPILE_VOLUME_MAJORANT_GRIDS_H
#define CLEAVE_COMPILE_VOLUME_MAJORANT_GRIDS_H

#include "compile/context.h"

/* Gives each volume that varies a grid, and fills `volume_cells` by running their shaders. */
bool compile_majorant_grids(Compiler *compiler, Error *error);

#endif
