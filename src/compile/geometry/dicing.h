/* How finely a subdivision surface is cut. */
#ifndef CLEAVE_COMPILE_GEOMETRY_DICING_H
#define CLEAVE_COMPILE_GEOMETRY_DICING_H

#include "compile/geometry/build.h"

/* Makes a further object of the shape the one that it is diced for, if it looks larger. */
void share_dicing(const Compiler *compiler, ShapeBuild *build, uint object);

/* Sets `levels` and `view_key`, for edges of about the mesh's dicing rate or length. */
bool plan_dicing(const Compiler *compiler, ShapeBuild *build, Error *error);

/* Fills `subdivided`, as planned, if its geometry asks for that. */
bool dice_shape(const Compiler *compiler, ShapeBuild *build, Error *error);

#endif
