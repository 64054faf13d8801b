/* Hashes of what the parts of a scene hold, by which equal parts are recognised. */
#ifndef CLEAVE_SCENE_DIGEST_H
#define CLEAVE_SCENE_DIGEST_H

#include "base/hash.h"
#include "scene/digest_cache.h"
#include "scene/scene.h"

/* These add to `hash`. They leave out where files lie. */
void digest_fields(uint64_t *hash, FieldTable table, const void *owner);
void digest_shader(uint64_t *hash, const Shader *shader);
void digest_object(uint64_t *hash, const Object *object); /* But not which geometry it has. */

/* Brings the cache up to date, for PART_IMAGES, or PART_GEOMETRIES without their `shaders`. */
bool digest_cache_update(DigestCache *digests, const Scene *scene, ScenePart part, int threads,
                         Error *error);

#endif
