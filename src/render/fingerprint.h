/* Tells whether two renders, perhaps on different machines, are of the same scene. */
#ifndef CLEAVE_RENDER_FINGERPRINT_H
#define CLEAVE_RENDER_FINGERPRINT_H

#include "compiled/scene.h"
#include "film/film.h"
#include "scene/scene.h"

/* Hashes the shaders, geometry, objects, lights and the pixels of the textures. It leaves out where
 * files lie and what depends on the device. */
uint64_t contents_fingerprint(const Scene *scene, const CompiledScene *compiled);

/* Adds the camera and the settings, but for those that a RenderPlan takes over, such as the
 * samples. */
SceneIdentity scene_identity(const Scene *scene, const CompiledScene *compiled, uint64_t contents);

/* Devices whose frames agree in this can add to one film. */
uint64_t frame_identity(const FilmFrame *frame);

#endif
