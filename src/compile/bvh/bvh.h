/* Builds the two-level, 4-wide BVH. Each instanced shape has a BVH of its own, as has a mesh that
 * rays look for alone, such as those of subsurface scattering. These lie in the order of the
 * shapes. After them comes the top level, which holds all that is in world space, instances among
 * it. */
#ifndef CLEAVE_COMPILE_BVH_BVH_H
#define CLEAVE_COMPILE_BVH_BVH_H

#include "compile/options.h"

/* Builds those that are not cached. */
bool compile_bvh(CompiledScene *compiled, const CompileOptions *options, Error *error);

/* Tells the scene and its objects where their BVHs start. */
void bvh_bind_roots(CompiledScene *compiled);

#endif
