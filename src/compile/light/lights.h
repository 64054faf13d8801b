/* Compiles lamps, the world and emissive meshes, and the light tree over them. */
#ifndef CLEAVE_COMPILE_LIGHT_LIGHTS_H
#define CLEAVE_COMPILE_LIGHT_LIGHTS_H

#include "compile/context.h"

/* Needs the shapes in their final places. */
bool compile_lights(Compiler *compiler, Error *error);

#endif
