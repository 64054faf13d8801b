/* The pictures that stay in `texels` from one compilation to the next. */
#ifndef CLEAVE_COMPILE_PICTURES_H
#define CLEAVE_COMPILE_PICTURES_H

#include "compile/shader/textures.h"

/* Sets each texture's `key`, and its `picture`: an index into the kept pictures, or NONE if it has
 * yet to be read. `texels` is left ending with the last of those. */
bool pictures_find(TextureSet *set, const CompileOptions *options, CompiledScene *compiled,
                   Error *error);

#endif
