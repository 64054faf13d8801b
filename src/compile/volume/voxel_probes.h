/* Stands in for voxel grids while a volume's shader is probed. A probe at a point would miss thin
 * smoke, so each is instead given values from the whole range that its cell's voxels have. */
#ifndef CLEAVE_COMPILE_VOLUME_VOXEL_PROBES_H
#define CLEAVE_COMPILE_VOLUME_VOXEL_PROBES_H

#include "compile/context.h"

/* How a cell's eight probes share its ranges. */
typedef enum ProbeRound {
    PROBE_SPREAD,  /* Evenly, from the least value to the greatest. */
    PROBE_EXTREMES /* Several grids' ends in each combination, or all at their greatest. */
} ProbeRound;

/* Whether the spread alone would not bound it. */
bool volume_needs_extremes(const CompiledScene *out, const VolumeData *volume);

/* Gives the volume's object a list of stand-ins, at the ends of `attributes` and
 * `attribute_values`. The caller restores all three. */
bool voxel_probes_bind(const Compiler *compiler, const VolumeData *volume, ProbeRound round,
                       Error *error);

#endif
