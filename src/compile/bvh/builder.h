/* From a list of primitives to the draft of a BVH. Embree's builder decides the splits. */
#ifndef CLEAVE_COMPILE_BVH_BUILDER_H
#define CLEAVE_COMPILE_BVH_BUILDER_H

#include "compile/bvh/embree.h"
#include "compile/bvh/primitives.h"

enum { LEAF_SIZE = 4 };

/* A node or a leaf as Embree hands it over, in memory that Embree owns. */
typedef struct DraftHeader {
    uint nodes, prims; /* In all that it heads, itself included. A leaf has no nodes. */
} DraftHeader;

typedef struct DraftNode {
    DraftHeader head;
    uint children;
    uint stack_size;
    const DraftHeader *child[BVH_WIDTH];
    Bounds bounds[BVH_WIDTH];
} DraftNode;

typedef struct DraftLeaf {
    DraftHeader head;
    uint prim[LEAF_SIZE];
} DraftLeaf;

typedef struct DraftBvh {
    BuildList list;
    RTCBVH memory;
    const DraftHeader *root; /* NULL if it is empty. */
} DraftBvh;

/* Drafts a BVH of its `list`, leaving out primitives with empty or unbounded boxes. `split` asks
 * for spatial splits (Stich et al. 2009): a slower build, for faster rays. */
bool bvh_draft(RTCDevice device, bool split, int threads, DraftBvh *draft, Error *error);

/* Leaves it zeroed. */
void draft_release(DraftBvh *draft);

#endif
