/* What the readers of OBJ, PLY, STL and FBX do with a mesh's polygons once they have them. */
#ifndef CLEAVE_FORMATS_MESH_POLYGONS_H
#define CLEAVE_FORMATS_MESH_POLYGONS_H

#include "formats/model.h"

/* Moves `values` into a new attribute. Does nothing if there are none. */
bool polygons_take_attribute(Geometry *mesh, const char *name, AttributeDomain domain,
                             int components, FloatArray *values, Error *error);

/* Checks the mesh, computes the normals that are zero, turns its vertex colours from sRGB to
 * linear, and cuts its polygons, which may be concave, into triangles. */
bool polygons_finish(const Model *model, Geometry *mesh, Error *error);

/* Places a geometry in the world, unless it has no faces. */
bool polygons_place(Scene *scene, size_t geometry, const char *name, Transform place, Error *error);

bool polygons_warn_of_lines(const Model *model, Error *error);

#endif
