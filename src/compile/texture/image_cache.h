/* The image cache: the images that stay in `texels` from one compilation to the next. */
#ifndef CLEAVE_COMPILE_TEXTURE_IMAGE_CACHE_H
#define CLEAVE_COMPILE_TEXTURE_IMAGE_CACHE_H

#include "compile/texture/textures.h"

/* Of the file and the way it is read; 0 if it is missing. The images' digests must be up to date.
 */
uint64_t image_cache_key(const Scene *scene, const CompileCache *cache, const TextureSlot *texture);

/* Sets each texture's `image`: an index into the cached images, or NONE if it has yet to be read.
 * `texels` is left ending with the last of those. */
void image_cache_find(TextureSet *set, const CompileOptions *options, CompiledScene *compiled);

#endif
