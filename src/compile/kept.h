/* What one compilation leaves to the next.
 *
 * Shapes, their trees and pictures are pieces of the paged arrays, each known by a key: a hash of
 * all that it was made from. A piece whose key is wanted again stays where it is, and new ones are
 * appended. Unused pieces wait for a while; then those behind them slide down. */
#ifndef CLEAVE_COMPILE_KEPT_H
#define CLEAVE_COMPILE_KEPT_H

#include "base/vector.h"
#include "compile/ages.h"
#include "kernel/data/arrays.h"
#include "scene/digests.h"

/* A run of items in an array. */
typedef struct Extent {
    size_t first, count;
} Extent;

typedef struct BvhTree {
    bool is_built;
    uint root;       /* NONE if it is empty. */
    uint stack_size; /* The most entries that a walk of it can stack. */
    Extent nodes, items;
} BvhTree;

typedef struct KeptPicture {
    uint64_t key;    /* 0 for a stand-in, which is never used again. */
    uint64_t digest; /* Of its texels. */
    bool is_used;
    uint width, height, format; /* As in TextureData, without a tile. */
    Extent texels;
} KeptPicture;

#define NUMBER_ARRAY(type, name) ARRAY_NUMBER_##name,
enum { SCENE_ARRAYS(NUMBER_ARRAY, NUMBER_ARRAY) SCENE_ARRAY_COUNT };

typedef struct Kept {
    Digests geometries, images;
    ARRAY(KeptPicture) pictures;

    uint64_t placement; /* The key of where all the shapes are, or 0. */
    Bounds bounds;      /* Of that placement. */
    BvhTree top;
    bool trees_are_split;
    bool has_other_shaders; /* Some kept primitives have, and their items do not know yet. */
    UintArray shader_flags; /* The ITEM_ flags that each shader has in the trees. */

    uint64_t world; /* The key of `world_radiance`. */
    FloatArray world_radiance;

    uint64_t lineage; /* Unlike that of any other compiled scene, unless it is 0. */
    uint64_t moment;
    Ages ages[SCENE_ARRAY_COUNT]; /* Of the paged arrays. */
} Kept;

/* Decides which unused pieces of a list go. Start it with its `spare` bytes, and show it the pieces
 * from the last to the first. */
typedef struct Tidying {
    uint64_t spare;
    uint64_t bytes, unused_bytes;
} Tidying;

/* Whether it is worth sliding all later pieces to be rid of the unused ones from here on. */
bool tidying_starts_here(Tidying *tidying, uint64_t bytes, bool is_used);

/* These take a CompiledScene and the name of one of its paged arrays. */
#define KEPT_TOUCH(compiled, name, first) \
    ages_touch(&(compiled)->kept.ages[ARRAY_NUMBER_##name], first)
#define KEPT_CUT(compiled, name, end) \
    ((compiled)->name.count = (end), KEPT_TOUCH(compiled, name, (compiled)->name.count))

/* After a cut, brings a run from beyond it to the array's end, and gives how far it has moved. */
#define KEPT_SLIDE(compiled, name, extent)                                \
    extent_slide(extent, (compiled)->name.items, &(compiled)->name.count, \
                 sizeof *(compiled)->name.items)

size_t extent_slide(Extent *extent, void *items, size_t *count, size_t size);

static inline size_t extent_end(Extent extent)
{
    return extent.first + extent.count;
}

#endif
