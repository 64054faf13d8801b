/* The shape cache: finding the shapes that an earlier compilation has already made. */
#ifndef CLEAVE_COMPILE_GEOMETRY_SHAPE_CACHE_H
#define CLEAVE_COMPILE_GEOMETRY_SHAPE_CACHE_H

#include "compile/geometry/build.h"

/* A hash of all that the build's shape depends on. Its `wanted` and `levels` must be set. */
uint64_t shape_key(const Compiler *compiler, const ShapeBuild *build);

/* Gives each build its `shape`: a cached one, or else an empty one at the end of `shapes`, which
 * makes it `is_new`. The arrays are left ending with the last of the cached shapes. */
bool shape_cache_find(Compiler *compiler, ShapeBuilds *builds, Error *error);

#endif
