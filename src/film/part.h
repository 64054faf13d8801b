/* The note in an EXR file's header that says which samples of which render it holds. */
#ifndef CLEAVE_FILM_PART_H
#define CLEAVE_FILM_PART_H

#include "film/picture.h"

#define PART_NOTE "cleave/part"

typedef struct SampleRange {
    uint32_t first, count;
} SampleRange;

typedef struct Part {
    uint64_t scene_hash;
    uint32_t seed;
    Tile region;
    ARRAY(SampleRange) ranges; /* At least one. */
} Part;

bool part_write(const Part *part, Picture *picture, Error *error);

/* Free `ranges` even if it fails. */
bool part_read(Part *part, const Picture *picture, Error *error);

#endif
