/* What the film's sums mean, beyond their layout: the scene's own names, and what is baked. */
#ifndef CLEAVE_FILM_LEGEND_H
#define CLEAVE_FILM_LEGEND_H

#include "compile/compile.h"
#include "film/passes.h"

typedef ARRAY(char *) NameArray;

/* A map that `cleave bake` can make. */
typedef struct BakeType {
    const char *name;
    const char *passes; /* Whose sum it is. */
} BakeType;

typedef struct Bake {
    const BakeType *type; /* NULL when nothing is baked. */
    uint32_t margin;
    ByteArray covered; /* For each pixel, whether a triangle lies at its centre. */
} Bake;

/* It owns all its strings. */
typedef struct Legend {
    NameArray light_groups;
    ARRAY(Aov) aovs;
    uint32_t matte_layers;
    char *manifests[MATTE_COUNT]; /* Cryptomatte's JSON, for the mattes that the film has. */
    Bake bake;
} Legend;

void legend_release(Legend *legend);

/* NULL past the end. */
const BakeType *bake_type(size_t index);

#endif
