/* The light tree, from which next-event estimation picks a light. */
#ifndef CLEAVE_COMPILE_LIGHT_TREE_H
#define CLEAVE_COMPILE_LIGHT_TREE_H

#include "compile/light/emitters.h"

/* Reorders the emitters, of which the distant ones must come first. */
bool compile_light_tree(CompiledScene *out, Emitters *emitters, Error *error);

#endif
