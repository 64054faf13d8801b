/* From a list of items to the draft of a tree. Embree's builder decides the splits. */
#ifndef CLEAVE_COMPILE_BVH_BUILDER_H
#define CLEAVE_COMPILE_BVH_BUILDER_H

#include "compile/bvh/items.h"
#include "compile/embree.h"

enum { LEAF_SIZE = 4 };

/* A node or a leaf as Embree hands it over, in memory that Embree owns. */
typedef struct Draft {
    uint nodes, items; /* In all that it heads, itself included. A leaf has no nodes. */
} Draft;

typedef struct DraftNode {
    Draft head;
    uint children;
    uint stack_size;
    const Draft *child[BVH_WIDTH];
    Bounds bounds[BVH_WIDTH];
} DraftNode;

typedef struct DraftLeaf {
    Draft head;
    uint item[LEAF_SIZE];
} DraftLeaf;

typedef struct DraftTree {
    ItemList list;
    RTCBVH memory;
    const Draft *root; /* NULL if it is empty. */
} DraftTree;

/* Drafts a tree of its `list`, leaving out items with empty or unbounded boxes. `split` asks for
 * spatial splits (Stich et al. 2009): a slower build, for faster rays. */
bool bvh_draft(RTCDevice device, bool split, int threads, DraftTree *draft, Error *error);

/* Leaves it zeroed. */
void draft_release(DraftTree *draft);

#endif
