/* The image cache: the images that stay in `texels` from one compilation to the next. */
#ifndef CLEAVE_COMPILE_TEXTURE_IMAGE_CACHE_H
#define CLEAVE_COMPILE_TEXTURE_IMAGE_CACHE_H

#include "compile/texture/textures.h"

/* Sets each texture's `key`, and its `image`: an index into the cached images, or NONE if it has
 * yet to be read. `texels` is left ending with the last of those. */
bool image_cache_find(TextureSet *set, const CompileOptions *options, CompiledScene *compiled,
                      Error *error);

#endif
