/* What the XML reader, the C API and the reader of bare .vdb files share to make a volume. */
#ifndef CLEAVE_FORMATS_VOLUME_VOLUME_H
#define CLEAVE_FORMATS_VOLUME_VOLUME_H

#include "formats/graph_builder.h"
#include "formats/model.h"
#include "scene/volume.h"

/* Gives the node, which is linked to the shader's output. */
size_t build_principled_volume(GraphBuilder *builder);

/* Appends a Principled Volume that reads "density", as Blender gives a volume with no material. */
bool add_default_volume_shader(Scene *scene, Error *error);

/* Gives the geometry the grid that a .vdb file calls `source`, under `name`. */
bool volume_add_file_grid(Scene *scene, Geometry *geometry, const char *path, const char *source,
                          const char *name, Error *error);

/* Gives it every grid of a file, and warns of those whose type cannot be rendered. */
bool volume_add_file(Scene *scene, Geometry *geometry, const char *path, const Log *log,
                     Error *error);

/* A ModelReader. */
bool vdb_model_read(Model *model, Scene *scene, Error *error);

#endif
