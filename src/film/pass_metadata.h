/* What the film's sums mean, beyond their layout: the scene's own names, and what is baked. */
#ifndef CLEAVE_FILM_PASS_METADATA_H
#define CLEAVE_FILM_PASS_METADATA_H

#include "compiled/aov.h"
#include "compiled/scene.h"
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
typedef struct PassMetadata {
    NameArray light_groups;
    ARRAY(Aov) aovs;
    uint32_t cryptomatte_layers;
    char *manifests[MATTE_COUNT]; /* Cryptomatte's JSON, for the mattes that the film has. */
    Bake bake;
    Transform from_rec709; /* To the working space; zero until the scene is compiled. */
} PassMetadata;

void pass_metadata_release(PassMetadata *metadata);

/* NULL past the end. */
const BakeType *bake_type(size_t index);

#endif
