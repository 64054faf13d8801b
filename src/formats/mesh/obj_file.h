/* An OBJ file as it is written: lists for the whole file, which its objects' faces index. */
#ifndef CLEAVE_FORMATS_MESH_OBJ_FILE_H
#define CLEAVE_FORMATS_MESH_OBJ_FILE_H

#include "formats/mesh/mtl.h"
#include "formats/model.h"

typedef enum ObjList { OBJ_POSITIONS, OBJ_UVS, OBJ_NORMALS, OBJ_LISTS } ObjList;

static inline size_t obj_list_width(ObjList list)
{
    return list == OBJ_UVS ? 2 : 3;
}

typedef struct ObjCorner {
    uint32_t numbers[OBJ_LISTS]; /* Counted from 1. Zero, or one into an empty list, is none. */
} ObjCorner;

typedef struct ObjFace {
    uint32_t size;
    uint32_t material; /* Its name's place in `material_names`, from 1; zero is none. */
    bool is_smooth;
} ObjFace;

/* It lasts until the next begins. */
typedef struct ObjObject {
    char *name;
    size_t first_face, first_corner;
} ObjObject;

typedef struct ObjFile {
    FloatArray lists[OBJ_LISTS];
    FloatArray colors; /* sRGB and alpha, up to the last vertex that has one; else alpha is zero. */
    ARRAY(ObjCorner) corners;
    ARRAY(ObjFace) faces;
    ARRAY(ObjObject) objects;
    ARRAY(char *) material_names;
    MtlLibrary library;
} ObjFile;

/* Makes a geometry and an object of each object that has faces. Every index must be in range. */
bool obj_add_objects(const ObjFile *file, const Model *model, Scene *scene, Error *error);

#endif
