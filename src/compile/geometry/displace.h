/* True displacement. */
#ifndef CLEAVE_COMPILE_GEOMETRY_DISPLACE_H
#define CLEAVE_COMPILE_GEOMETRY_DISPLACE_H

#include "compile/geometry/build.h"

/* Runs the displacement shaders, which need the shapes in place, and moves the vertices. */
bool displace_shapes(Compiler *compiler, const ShapeBuilds *builds, Error *error);

#endif
