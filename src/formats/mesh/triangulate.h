/* Triangulation of polygons that may be concave. */
#ifndef CLEAVE_FORMATS_MESH_TRIANGULATE_H
#define CLEAVE_FORMATS_MESH_TRIANGULATE_H

#include "base/array.h"
#include "base/vector.h"

/* Appends the corners of count - 2 triangles that cover a polygon of three or more corners, concave
 * or not, with its winding. One that crosses itself still gets that many. A corner is its place
 * in `polygon`. */
bool triangulate(const Vec3 *positions, const uint32_t *polygon, size_t count, UintArray *corners,
                 Error *error);

#endif
