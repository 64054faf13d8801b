/* The reader of FBX, through Assimp. */
#ifndef CLEAVE_FORMATS_ASSIMP_ASSIMP_H
#define CLEAVE_FORMATS_ASSIMP_ASSIMP_H

#include "formats/model.h"

/* A ModelReader. */
bool assimp_read(Model *model, Scene *scene, Error *error);

#endif
