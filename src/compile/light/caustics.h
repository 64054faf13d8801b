/* Decides whether a scene has shadow caustics, and sums up the lights that compete with them. */
#ifndef CLEAVE_COMPILE_LIGHT_CAUSTICS_H
#define CLEAVE_COMPILE_LIGHT_CAUSTICS_H

#include "compile/light/emitters.h"

/* Once all lights are compiled, and before the light tree takes their emitters. */
void compile_shadow_caustics(const Compiler *compiler, const Emitters *emitters);

#endif
