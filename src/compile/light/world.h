/* The world as a light. */
#ifndef CLEAVE_COMPILE_LIGHT_WORLD_H
#define CLEAVE_COMPILE_LIGHT_WORLD_H

#include "compile/light/emitters.h"

/* Appends its light, and fills `world_map` if it is worth sampling. */
bool compile_world(Compiler *compiler, Error *error);

#endif
