/* How finely a subdivision surface is cut. */
#ifndef CLEAVE_COMPILE_GEOMETRY_DICING_H
#define CLEAVE_COMPILE_GEOMETRY_DICING_H

#include "compile/geometry/build.h"

/* Subdivides the build's source, if that asks for it, until its edges are about `dicing_rate`
 * pixels long in the picture. The camera must have been compiled. */
bool dice_shape(const Compiler *compiler, ShapeBuild *build, Error *error);

#endif
