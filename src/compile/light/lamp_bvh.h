/* The BVH by which rays find lamps. */
#ifndef CLEAVE_COMPILE_LIGHT_LAMP_BVH_H
#define CLEAVE_COMPILE_LIGHT_LAMP_BVH_H

#include "compile/light/emitters.h"

/* Fills `lamp_nodes` with those of the lamps that rays can hit, and reorders the emitters. */
bool compile_lamp_bvh(CompiledScene *out, Emitters *lamps, Error *error);

#endif
