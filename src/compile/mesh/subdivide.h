/* Uniform subdivision of a mesh, by the scheme that it names. */
#ifndef CLEAVE_COMPILE_MESH_SUBDIVIDE_H
#define CLEAVE_COMPILE_MESH_SUBDIVIDE_H

#include "scene/geometry.h"

/* Each level splits every polygon of a valid mesh into a quad for each corner, which halves its
 * edges. Catmull-Clark vertices end on the limit surface, even at level 0. Motion and generated
 * coordinates follow the same rules, and UV maps those of the mesh's `uv_smoothing`; other
 * attributes are interpolated linearly. Catmull-Clark drops the given normals and tangents, which
 * describe the cage. If a creased mesh is diced, the vertices that stay sharp for ever have full
 * sharpness in `out`, which needs no initialisation, has SUBDIVISION_NONE, and is left empty after
 * a failure. */
bool mesh_subdivide(const Geometry *in, int levels, Geometry *out, Error *error);

#endif
