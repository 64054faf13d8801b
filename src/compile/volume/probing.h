/* Runs volumes' shaders on the lattices of their majorant grids. */
#ifndef CLEAVE_COMPILE_VOLUME_PROBING_H
#define CLEAVE_COMPILE_VOLUME_PROBING_H

#include "compile/context.h"

enum { SAMPLES_PER_CELL = 8 };

/* Gives SAMPLES_PER_CELL answers of QUERY_VOLUME for each of `volume_cells`, which the caller
 * frees; or NULL. `entries` lists the volumes whose cells those are, in their order. */
float *probe_volumes(const Compiler *compiler, const UintArray *entries, Error *error);

#endif
