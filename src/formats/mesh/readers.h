/* The readers of the formats that hold little but meshes. Each is a ModelReader. */
#ifndef CLEAVE_FORMATS_MESH_READERS_H
#define CLEAVE_FORMATS_MESH_READERS_H

#include "formats/model.h"

bool obj_read(Model *model, Scene *scene, Error *error);
bool ply_read(Model *model, Scene *scene, Error *error);
bool stl_read(Model *model, Scene *scene, Error *error);

#endif
