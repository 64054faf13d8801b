/* Assimp is opened when a file first needs it: it is large, and most renders never use it. */
#ifndef CLEAVE_FORMATS_ASSIMP_LIBRARY_H
#define CLEAVE_FORMATS_ASSIMP_LIBRARY_H

#include "base/error.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>

#define ASSIMP_FUNCTIONS(X)    \
    X(aiImportFileFromMemory)  \
    X(aiReleaseImport)         \
    X(aiGetErrorString)        \
    X(aiGetMaterialFloatArray) \
    X(aiGetMaterialString)

#define DECLARE_ASSIMP_FUNCTION(name) __typeof__(name) *name;

typedef struct Assimp {
    ASSIMP_FUNCTIONS(DECLARE_ASSIMP_FUNCTION)
} Assimp;

/* The library stays open until the process ends. */
const Assimp *assimp_open(Error *error);

#endif
