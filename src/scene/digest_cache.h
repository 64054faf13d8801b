/* Digests that are kept between edits. This is apart from digest.h, so that what holds them need
 * not know the scene's types. */
#ifndef CLEAVE_SCENE_DIGEST_CACHE_H
#define CLEAVE_SCENE_DIGEST_CACHE_H

#include "base/array.h"

/* One hash for each item of a part that is too large to read again after every edit. */
typedef struct DigestCache {
    ARRAY(uint64_t) hashes;
    uint64_t serial, revision; /* Of the scene and the part that they were taken from. */
} DigestCache;

#endif
