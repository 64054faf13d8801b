/* A shape's primitives and vertices. */
#ifndef CLEAVE_COMPILE_GEOMETRY_PRIMITIVES_H
#define CLEAVE_COMPILE_GEOMETRY_PRIMITIVES_H

#include "compile/geometry/build.h"

size_t primitive_count(const Geometry *geometry);

/* How many straight pieces rays meet in place of each segment. */
uint segment_pieces(const Geometry *curves);

void fill_primitives(const Geometry *geometry, const Shape *shape, Primitive *primitives);

/* The normal of each vertex: the mean of its triangles' normals. NULL when memory runs out. */
Vec3 *mesh_vertex_normals(const Geometry *mesh, const float *positions, Error *error);

/* Writes every step of the shape's vertices, displaced if they are, and finds its bounds. */
bool fill_vertices(const Compiler *compiler, const ShapeBuild *build, Shape *shape, Error *error);

/* Holds one primitive at every step of its vertices, in the space that they are stored in. */
Bounds primitive_bounds(const CompiledScene *compiled, const Shape *shape, uint primitive);

/* The Bezier control points of a curve segment at one step, which hold it, and its largest radius.
 */
float segment_hull(const CompiledScene *compiled, uint primitive, uint step_offset, Vec3 hull[4]);

/* Whether the mesh is shaded by the normals that it has after its displacement. */
bool displacement_turns_normals(const Scene *scene, const ShapeBuild *build);

#endif
