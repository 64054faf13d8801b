/* Works out a constant volume on the host, with the kernel's own nodes. This header is ISO C. */
#ifndef CLEAVE_KERNEL_VOLUME_CONSTANT_FOLD_H
#define CLEAVE_KERNEL_VOLUME_CONSTANT_FOLD_H

#include "kernel/data/volume.h"

#include <stdbool.h>

bool volume_op_scatters(uint opcode);

/* Fills in what is constant of the volume program at `words`, and sets VOLUME_CONSTANT or
 * VOLUME_FIXED_PHASE if that is all of it or its phase function. */
void volume_fold(const uint *words, VolumeData *volume);

#endif
