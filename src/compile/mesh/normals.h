/* The vertex normals that modelling programs give a mesh of polygons. */
#ifndef CLEAVE_COMPILE_MESH_NORMALS_H
#define CLEAVE_COMPILE_MESH_NORMALS_H

#include "base/vector.h"
#include "scene/geometry.h"

/* Of unit length, or zero if it has no area. */
Vec3 polygon_normal(const float *positions, const uint32_t *corners, uint32_t size);

/* Adds the attribute of normals, and one for each step of its motion. A vertex's is the mean of its
 * polygons', each weighted by its angle there. One of full sharpness takes its first polygon's, as
 * in Cycles' dicing, so that one side of a crease keeps its normals and displacement up to the
 * edge. */
bool mesh_add_weighted_normals(Geometry *mesh, Error *error);

#endif
