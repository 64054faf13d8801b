/* From a list of items to nodes. Embree's builder decides the splits. */
#ifndef CLEAVE_COMPILE_BVH_BUILDER_H
#define CLEAVE_COMPILE_BVH_BUILDER_H

#include "compile/compiled.h"
#include "compile/embree.h"

typedef struct BvhInput {
    const BvhItem *items;
    const Bounds *bounds;
    size_t count;
    bool split_items; /* Spatial splits (Stich et al. 2009): a slower build, for faster rays. */
} BvhInput;

/* Appends to `bvh_nodes` and `bvh_items`. Items with empty or unbounded boxes are left out. */
bool bvh_build(RTCDevice device, const BvhInput *input, CompiledScene *compiled, BvhTree *tree,
               Error *error);

#endif
