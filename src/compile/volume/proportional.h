/* Recognises the volumes that kernel/volume/proportional.h can track. */
#ifndef CLEAVE_COMPILE_VOLUME_PROPORTIONAL_H
#define CLEAVE_COMPILE_VOLUME_PROPORTIONAL_H

#include "compiled/scene.h"

/* Marks such a volume, whose majorant grid is complete, and fills in its constants. */
void find_proportional(const CompiledScene *out, VolumeData *volume);

#endif
