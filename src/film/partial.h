/* The attribute in an EXR file's header that says which samples of which render it holds. */
#ifndef CLEAVE_FILM_PARTIAL_H
#define CLEAVE_FILM_PARTIAL_H

#include "film/picture.h"
#include "film/scene_identity.h"

#define PARTIAL_ATTRIBUTE "cleave/part"

typedef struct SampleRange {
    uint32_t first, count;
} SampleRange;

typedef struct PartialRender {
    SceneIdentity scene;
    uint32_t seed;
    Tile region;
    ARRAY(SampleRange) ranges; /* At least one. */
} PartialRender;

bool partial_write(const PartialRender *part, Picture *picture, Error *error);

/* Free `ranges` even if it fails. */
bool partial_read(PartialRender *part, const Picture *picture, Error *error);

#endif
