/* Where all the shapes are, which is what the top of the tree and the scene's bounds depend on. */
#ifndef CLEAVE_COMPILE_PLACEMENT_H
#define CLEAVE_COMPILE_PLACEMENT_H

#include "compile/context.h"

/* Returns whether it has changed, and then drops the top of the tree. */
bool update_placement(CompiledScene *out);

/* Sets the kept `bounds`. */
void measure_placement(const Compiler *compiler);

#endif
