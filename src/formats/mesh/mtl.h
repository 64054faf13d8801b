/* The material libraries of an OBJ file. */
#ifndef CLEAVE_FORMATS_MESH_MTL_H
#define CLEAVE_FORMATS_MESH_MTL_H

#include "formats/mesh/material.h"

/* The first material of each name is kept. A zeroed library is empty. */
typedef struct MtlLibrary {
    NameMap names; /* To indices. */
    ARRAY(ModelMaterial) materials;
} MtlLibrary;

/* Adds a file's materials. One that cannot be read gives CLEAVE_ERROR_FILE. */
bool mtl_read(MtlLibrary *library, const char *path, Error *error);
void mtl_release(MtlLibrary *library);

#endif
