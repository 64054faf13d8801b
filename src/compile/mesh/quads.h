/* Chooses the diagonals along which the quads of a subdivided mesh are cut. */
#ifndef CLEAVE_COMPILE_MESH_QUADS_H
#define CLEAVE_COMPILE_MESH_QUADS_H

#include "scene/geometry.h"

/* Cuts as Blender does. The mesh must have only quads. After a failure it can only be released. */
bool mesh_split_quads(Geometry *mesh, Error *error);

/* Reorders each quad's corners so that its fan takes the shorter diagonal, as Cycles' dicing does.
 * The mesh must have only quads. */
void mesh_shorten_diagonals(Geometry *mesh);

#endif
