/* Small meshes for the tests of subdivision and tangents. */
#ifndef CLEAVE_TESTS_MESH_SHAPES_H
#define CLEAVE_TESTS_MESH_SHAPES_H

#include "scene/geometry.h"

/* Each argument is scene text; `uvs` may be NULL. */
Geometry mesh_from_text(const char *positions, const char *sizes, const char *corners,
                        const char *uvs);

void add_attribute_from_text(Geometry *mesh, const char *name, AttributeDomain domain,
                             int components, const char *values);

#endif
