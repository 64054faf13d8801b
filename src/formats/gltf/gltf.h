/* glTF 2.0, as .gltf or .glb. docs/files.md lists the extensions. */
#ifndef CLEAVE_FORMATS_GLTF_GLTF_H
#define CLEAVE_FORMATS_GLTF_GLTF_H

#include "formats/model.h"

/* A ModelReader. A file with animation leaves an animator in the scene. */
bool gltf_read(Model *model, Scene *scene, Error *error);

#endif
