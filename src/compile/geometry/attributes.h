/* Gathering the attributes that shaders read. */
#ifndef CLEAVE_COMPILE_GEOMETRY_ATTRIBUTES_H
#define CLEAVE_COMPILE_GEOMETRY_ATTRIBUTES_H

#include "compile/geometry/build.h"

/* Fills the build's own lists. Shapes can be done in parallel. */
bool gather_attributes(const Compiler *compiler, ShapeBuild *build, bool instanced, Error *error);

/* Moves those lists to the end of the scene's. */
bool append_shape_attributes(CompiledScene *out, ShapeBuild *build, Error *error);

/* `list` gets the place of the new list, if any shader could read one of them. */
bool append_object_attributes(Compiler *compiler, const AttributeArray *attributes, uint *list,
                              Error *error);

#endif
