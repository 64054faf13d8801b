/* Turns the probes of one volume into the cells of its majorant grid. */
#ifndef CLEAVE_COMPILE_VOLUME_MAJORANT_CELLS_H
#define CLEAVE_COMPILE_VOLUME_MAJORANT_CELLS_H

#include "compiled/scene.h"

/* Fills its part of `volume_cells` from its own `samples`, and sets its ceiling and the flags that
 * they show. Threads may do this for different volumes at once. */
void majorant_cells_fill(CompiledScene *out, VolumeData *volume, const float *samples);

#endif
