/* Loads the images of the textures into the compiled scene. */
#ifndef CLEAVE_COMPILE_TEXTURE_TEXELS_H
#define CLEAVE_COMPILE_TEXTURE_TEXELS_H

#include "compile/texture/textures.h"

/* Follows a survey, and fills `textures`, `texels` and `paged`. A missing or damaged file is a
 * warning, and becomes magenta. */
bool textures_load(TextureSet *set, const CompileOptions *options, CompiledScene *compiled,
                   Error *error);

#endif
