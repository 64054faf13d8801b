/* How finely a subdivision surface is cut. */
#ifndef CLEAVE_COMPILE_GEOMETRY_DICING_H
#define CLEAVE_COMPILE_GEOMETRY_DICING_H

#include "compile/geometry/build.h"

/* How often to subdivide, for edges of about the mesh's dicing rate in the picture. */
int dicing_levels(const Compiler *compiler, const ShapeBuild *build);

/* Fills `subdivided`, to the build's `levels`, if its geometry asks for that. */
bool dice_shape(ShapeBuild *build, Error *error);

#endif
