/* The state of turning what Assimp read into a scene. */
#ifndef CLEAVE_FORMATS_ASSIMP_IMPORT_H
#define CLEAVE_FORMATS_ASSIMP_IMPORT_H

#include "formats/assimp/library.h"
#include "formats/model.h"

typedef struct AssimpImport {
    const Assimp *assimp;
    const Model *model;
    const struct aiScene *source;
    Scene *scene;
    Error *error;
} AssimpImport;

/* Runs Assimp, with files found as other readers find them. The caller releases `source`. */
bool import_file(AssimpImport *import);

/* Adds a shader for the material, as the scene's last. */
bool import_material(const AssimpImport *import, unsigned index, bool has_vertex_colors);

#endif
