/* Deciding whether the top of the tree still holds. */
#ifndef CLEAVE_COMPILE_TREES_H
#define CLEAVE_COMPILE_TREES_H

#include "compile/context.h"

/* Builds the trees that are not kept, and finds the scene's bounds. */
bool compile_trees(const Compiler *compiler, Error *error);

#endif
