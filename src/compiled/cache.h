/* The compile cache: what one compilation leaves to the next. The code is in compile/cache.
 *
 * Shapes, their BVHs and images are pieces of the cached arrays, each known by a key: a hash of
 * all that it was made from. A piece whose key is wanted again stays where it is, and new ones are
 * appended. Unused pieces wait for a while; then compaction moves the later ones down. */
#ifndef CLEAVE_COMPILED_CACHE_H
#define CLEAVE_COMPILED_CACHE_H

#include "base/image.h"
#include "base/vector.h"
#include "compiled/dirty_ranges.h"
#include "compiled/paged_images.h"
#include "kernel/data/arrays.h"
#include "scene/digest_cache.h"

/* A run of items in an array. */
typedef struct Extent {
    size_t first, count;
} Extent;

typedef struct BuiltBvh {
    bool is_built;
    uint root;       /* NONE if it is empty. */
    uint stack_size; /* The most entries that its traversal can stack. */
    Extent nodes, prims;
} BuiltBvh;

typedef struct CachedImage {
    uint64_t key;    /* 0 for a placeholder, which is never used again. */
    uint64_t digest; /* Of its texels. */
    bool is_used;
    uint width, height, format; /* As in TextureData, without a tile. */
    Extent texels;
    Image header;      /* Of its picture. */
    TileSource *tiles; /* NULL unless it is paged. */
    bool has_mips;
} CachedImage;

typedef struct CachedGrid {
    uint64_t key, digest;
    bool is_used;
    Extent words; /* In `voxels`. */
    /* Its least and greatest values in each cell of the last majorant grid that it was in. */
    uint64_t ranges_key;
    FloatArray ranges;
} CachedGrid;

#define NUMBER_ARRAY(type, name) ARRAY_NUMBER_##name,
enum { SCENE_ARRAYS(NUMBER_ARRAY, NUMBER_ARRAY) SCENE_ARRAY_COUNT };

typedef struct CompileCache {
    DigestCache geometry_digests, image_digests;
    ARRAY(CachedImage) images;
    ARRAY(CachedGrid) grids;

    uint64_t placement; /* The key of where all the shapes are, or 0. */
    Bounds bounds;      /* Of that placement. */
    BuiltBvh top;
    bool has_spatial_splits;
    bool has_reassigned_shaders; /* Some primitives have new shaders, but their old flags. */
    UintArray shader_flags;      /* The PRIM_ flags that each shader has in the BVHs. */

    uint64_t world; /* The key of `world_radiance`. */
    FloatArray world_radiance;

    uint64_t cache_id; /* Unlike that of any other compiled scene, unless it is 0. */
    uint64_t revision; /* Counts the commits. */
    DirtyRanges dirty[SCENE_ARRAY_COUNT]; /* Of the cached arrays. */
} CompileCache;

static inline size_t extent_end(Extent extent)
{
    return extent.first + extent.count;
}

#endif
