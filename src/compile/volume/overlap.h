/* Makes room in a path's state for as many volumes as can overlap. */
#ifndef CLEAVE_COMPILE_VOLUME_OVERLAP_H
#define CLEAVE_COMPILE_VOLUME_OVERLAP_H

#include "compile/context.h"

/* Chooses how paths list their volumes, and warns if those may not all fit. `depth` gets a number
 * that the volumes in one place never exceed. */
bool plan_volume_overlap(Compiler *compiler, uint *depth, Error *error);

#endif
