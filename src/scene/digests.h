/* Apart from digest.h, so that what holds a list need not know the scene's types. */
#ifndef CLEAVE_SCENE_DIGESTS_H
#define CLEAVE_SCENE_DIGESTS_H

#include "base/array.h"

/* One hash for each item of a part that is too large to read again after every edit. */
typedef struct Digests {
    ARRAY(uint64_t) of;
    uint64_t serial, revision; /* Of the scene and the part that they were taken from. */
} Digests;

#endif
