/* Where a UV map is continuous, which subdivision must know to smooth it. */
#ifndef CLEAVE_COMPILE_MESH_SEAMS_H
#define CLEAVE_COMPILE_MESH_SEAMS_H

#include "scene/geometry.h"

/* Appends for each corner the corner whose value it shares. Those at a vertex share equal values.
 * With `subdivision_levels` the rule is that of Blender's modifier: values need only be close, but
 * a polygon whose map is mirrored shares none with one whose map is not. */
bool mesh_append_shared_corners(const Geometry *mesh, const float *uvs, UintArray *shared,
                                Error *error);

#endif
