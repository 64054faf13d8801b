/* Turns a texture's picture into texels, of the same depth as the picture. */
#ifndef CLEAVE_COMPILE_TEXTURE_PACKING_H
#define CLEAVE_COMPILE_TEXTURE_PACKING_H

#include "compile/texture/texel_image.h"
#include "compile/texture/textures.h"

/* The size and format of what `recipe_pack` makes, without any texels. */
TexelImage recipe_form(const TextureRecipe *recipe);

/* Fills an image of that form, and may add TEXTURE_SRGB to it. The picture is decoded in place,
 * and takes no memory of its own unless it is halved. */
bool recipe_pack(const TextureRecipe *recipe, TexelImage *target, int threads, Error *error);

/* Whether parts of the picture, each packed alone, give the texels of the whole. */
bool recipe_packs_in_parts(const TextureRecipe *recipe);

/* Whether its texels have an alpha, by which their colours are multiplied. */
bool recipe_is_associated(const TextureRecipe *recipe);

#endif
