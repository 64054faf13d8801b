/* Objects: where things are, and their settings. */
#ifndef CLEAVE_COMPILE_GEOMETRY_OBJECTS_H
#define CLEAVE_COMPILE_GEOMETRY_OBJECTS_H

#include "compile/context.h"

/* Fills `objects` with all that does not depend on their geometry. */
bool compile_objects(Compiler *compiler, Error *error);

/* Where an object's shape can be while the shutter is open. */
Bounds object_bounds(const CompiledScene *compiled, size_t object);

#endif
