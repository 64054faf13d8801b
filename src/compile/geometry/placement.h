/* Where all the shapes are, which is what the top-level BVH and the scene's bounds depend on. */
#ifndef CLEAVE_COMPILE_GEOMETRY_PLACEMENT_H
#define CLEAVE_COMPILE_GEOMETRY_PLACEMENT_H

#include "compile/context.h"

/* Returns whether it has changed, and then drops the top-level BVH. */
bool update_placement(CompiledScene *out);

/* Sets the cached `bounds`. */
void update_scene_bounds(const Compiler *compiler);

#endif
