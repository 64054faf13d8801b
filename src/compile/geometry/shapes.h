/* The scene's geometry as shapes. */
#ifndef CLEAVE_COMPILE_GEOMETRY_SHAPES_H
#define CLEAVE_COMPILE_GEOMETRY_SHAPES_H

#include "compile/geometry/build.h"

/* Fills the shapes with their vertices, primitives and attributes, and ties objects to them.
 * Release `builds` even after a failure. */
bool compile_shapes(Compiler *compiler, ShapeBuilds *builds, Error *error);

void shape_builds_release(ShapeBuilds *builds);

#endif
