/* The names that a scene gives to passes: its light groups and its shaders' AOVs. */
#ifndef CLEAVE_RENDER_PASS_NAMES_H
#define CLEAVE_RENDER_PASS_NAMES_H

#include "base/log.h"
#include "compiled/scene.h"
#include "film/pass_metadata.h"
#include "scene/scene.h"

/* Lists them in the metadata, for the passes that are wanted. It warns if there are none. */
bool find_pass_names(const Scene *scene, PassSet passes, const Log *log, PassMetadata *metadata,
                     Error *error);

/* Numbers the light group of each compiled object. */
void assign_light_groups(const Scene *scene, const PassMetadata *metadata, CompiledScene *compiled);

#endif
