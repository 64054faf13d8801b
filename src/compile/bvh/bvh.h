/* Builds the 4-wide tree.
 *
 * Each instanced shape has a tree of its own, and these lie in the order of the shapes. After them
 * comes the top one, which holds all that is in world space, instances among it. */
#ifndef CLEAVE_COMPILE_BVH_BVH_H
#define CLEAVE_COMPILE_BVH_BVH_H

#include "compile/compile.h"

/* Builds those that are not kept. The root is that of `kept.top`. */
bool compile_bvh(CompiledScene *compiled, const CompileOptions *options, Error *error);

/* Drops all that follows the trees of the present shapes, the top included. */
void bvh_cut_after_shapes(CompiledScene *compiled);

void bvh_forget(CompiledScene *compiled);

/* As KEPT_SLIDE, for a shape's tree, if it has one. Its primitives have moved down by `shift`. */
void bvh_slide(CompiledScene *compiled, BvhTree *tree, uint shift);

/* Gives the items of kept trees the flags that their shaders have now. */
bool bvh_follow_shaders(CompiledScene *compiled, Error *error);

#endif
