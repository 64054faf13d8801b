/* What a checkpoint or a part knows of the scene that it was rendered from. */
#ifndef CLEAVE_FILM_SCENE_IDENTITY_H
#define CLEAVE_FILM_SCENE_IDENTITY_H

#include <stdbool.h>
#include <stdint.h>

/* A hash covers converted models and decoded pictures, so mending a reader changes it. A revision
 * of the hash begins with each release that does so, and a scene has the oldest revision that gives
 * it today's hash. A file's format version is its revision plus one. */
enum { HASH_REVISIONS = 2 };

typedef struct SceneIdentity {
    uint64_t hash;
    uint32_t revision;
} SceneIdentity;

/* Whether `stored` may be an earlier release's name for today's scene. */
static inline bool identity_predates(SceneIdentity stored, SceneIdentity today)
{
    return stored.revision < today.revision;
}

#endif
