/* Tangents that agree with MikkTSpace's, which normal maps are baked against. */
#ifndef CLEAVE_COMPILE_MESH_TANGENTS_H
#define CLEAVE_COMPILE_MESH_TANGENTS_H

#include "scene/geometry.h"

/* Sets `tangents` to four floats for each polygon corner of a valid mesh: the unit tangent, and the
 * sign that turns cross(normal, tangent) into the bitangent. `corner_normals` has a unit normal for
 * each corner. `uv` has two or more components in any domain. When it is NULL, the map is that of
 * a sphere around the generated coordinates, as in Cycles. */
bool mesh_tangents(const Geometry *mesh, const Vec3 *corner_normals, const Attribute *uv,
                   FloatArray *tangents, Error *error);

#endif
