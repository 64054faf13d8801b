/* From a draft to the nodes and items that rays read. */
#ifndef CLEAVE_COMPILE_BVH_WRITER_H
#define CLEAVE_COMPILE_BVH_WRITER_H

#include "compile/bvh/builder.h"

/* Makes room for the tree at the end of `bvh_nodes` and `bvh_items`. */
bool bvh_place(const DraftTree *draft, CompiledScene *compiled, BvhTree *tree, Error *error);

/* Fills that room. Different trees may be written at once. */
bool bvh_write(const DraftTree *draft, const BvhTree *tree, int threads, CompiledScene *compiled,
               Error *error);

#endif
