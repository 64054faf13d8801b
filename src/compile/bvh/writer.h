/* From a draft to the nodes and primitives that rays read. */
#ifndef CLEAVE_COMPILE_BVH_WRITER_H
#define CLEAVE_COMPILE_BVH_WRITER_H

#include "compile/bvh/builder.h"

/* Makes room for the BVH at the end of `bvh_nodes` and `bvh_primitives`. */
bool bvh_allocate(const DraftBvh *draft, CompiledScene *compiled, BuiltBvh *bvh, Error *error);

/* Fills that room. Different BVHs may be written at once. */
bool bvh_write(const DraftBvh *draft, const BuiltBvh *bvh, int threads, CompiledScene *compiled,
               Error *error);

#endif
