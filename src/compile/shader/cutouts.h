/* Finds the shaders that are cut-outs, and tabulates their transparency for traversal. */
#ifndef CLEAVE_COMPILE_SHADER_CUTOUTS_H
#define CLEAVE_COMPILE_SHADER_CUTOUTS_H

#include "compiled/scene.h"
#include "scene/scene.h"

/* The shaders and their textures must be compiled. It appends to `programs`. */
bool compile_cutouts(const Scene *scene, CompiledScene *compiled, Error *error);

#endif
