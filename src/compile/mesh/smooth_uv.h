/* Catmull-Clark's rules for a UV map, whose seams and borders stay straight, as in Cycles. */
#ifndef CLEAVE_COMPILE_MESH_SMOOTH_UV_H
#define CLEAVE_COMPILE_MESH_SMOOTH_UV_H

#include "compile/mesh/edges.h"

/* `to` comes with the linear result of a split of `from`, a quad for each corner; or, for the
 * limit, with a copy of `from`. Both have two floats a corner. */
bool smooth_uv_map(const Geometry *mesh, const MeshEdges *topology, bool is_limit,
                   const float *from, float *to, Error *error);

#endif
