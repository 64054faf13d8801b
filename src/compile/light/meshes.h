/* Emissive triangles as lights. */
#ifndef CLEAVE_COMPILE_LIGHT_MESHES_H
#define CLEAVE_COMPILE_LIGHT_MESHES_H

#include "compile/light/emitters.h"

/* Appends a light for each triangle whose shader asks to be sampled. */
bool compile_mesh_lights(Compiler *compiler, Emitters *emitters, Error *error);

#endif
