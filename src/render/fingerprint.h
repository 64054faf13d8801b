/* Tells whether two renders, perhaps on different machines, are of the same scene. */
#ifndef CLEAVE_RENDER_FINGERPRINT_H
#define CLEAVE_RENDER_FINGERPRINT_H

#include "compile/compiled.h"
#include "film/film.h"
#include "scene/scene.h"

/* Hashes what the user described and the pixels of its textures. It leaves out where files lie,
 * what depends on the device, and the settings that a Plan takes over, such as the samples. */
uint64_t scene_fingerprint(const Scene *scene, const CompiledScene *compiled);

/* Devices whose frames agree in this can add to one film. */
uint64_t frame_identity(const FilmFrame *frame);

#endif
