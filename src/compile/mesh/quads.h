/* The triangles that Blender cuts quads into. */
#ifndef CLEAVE_COMPILE_MESH_QUADS_H
#define CLEAVE_COMPILE_MESH_QUADS_H

#include "scene/geometry.h"

/* The mesh must have only quads. After a failure it can only be released. */
bool mesh_split_quads(Geometry *mesh, Error *error);

#endif
