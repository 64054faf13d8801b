/* Builds the 4-wide tree. */
#ifndef CLEAVE_COMPILE_BVH_BVH_H
#define CLEAVE_COMPILE_BVH_BVH_H

#include "compile/compile.h"

/* One tree holds all that is in world space, instances among it; each instanced shape has its own.
 */
bool compile_bvh(CompiledScene *compiled, const CompileOptions *options, Error *error);

#endif
