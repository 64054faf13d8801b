/* Finds how brightly triangles glow, where their shader varies. */
#ifndef CLEAVE_COMPILE_LIGHT_MESH_EMISSION_H
#define CLEAVE_COMPILE_LIGHT_MESH_EMISSION_H

#include "compile/light/emitters.h"

/* Corrects the shader estimates of such triangles' lights, and their emitters' intensities. */
bool measure_mesh_emission(Compiler *compiler, Emitters *emitters, Error *error);

#endif
