/* Works out a constant volume on the host, with the kernel's own nodes. This header is ISO C. */
#ifndef CLEAVE_KERNEL_VOLUME_CONSTANT_FOLD_H
#define CLEAVE_KERNEL_VOLUME_CONSTANT_FOLD_H

#include "kernel/data/volume.h"

/* If the volume program at `words` has only closures, and few enough lobes, fills in the volume's
 * coefficients and lobes and marks it VOLUME_CONSTANT. */
void volume_fold(const uint *words, VolumeData *volume);

#endif
