/* Point, spot, area and sun lamps as lights. */
#ifndef CLEAVE_COMPILE_LIGHT_LAMPS_H
#define CLEAVE_COMPILE_LIGHT_LAMPS_H

#include "compile/light/emitters.h"

/* Appends the scene's suns, or else its point, spot and area lights. */
bool compile_lamps(Compiler *compiler, bool suns, Emitters *emitters, Error *error);

#endif
