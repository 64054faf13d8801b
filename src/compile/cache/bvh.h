/* Edits to the BVHs that an earlier compilation has built. */
#ifndef CLEAVE_COMPILE_CACHE_BVH_H
#define CLEAVE_COMPILE_CACHE_BVH_H

#include "compiled/scene.h"

/* Drops all that follows the BVHs of the present shapes, the top included. */
void bvh_evict_top_level(CompiledScene *compiled);

void bvh_evict_all(CompiledScene *compiled);

/* As PAGED_COMPACT, for a shape's BVH, if it has one. Its primitives have moved down by `shift`. */
void bvh_compact(CompiledScene *compiled, BuiltBvh *bvh, uint shift);

/* Gives the primitives of cached BVHs the flags that their shaders have now. */
bool bvh_update_shader_flags(CompiledScene *compiled, Error *error);

#endif
