/* Turns a texture's picture into texels, of the same depth as the picture. */
#ifndef CLEAVE_COMPILE_TEXTURE_PACKING_H
#define CLEAVE_COMPILE_TEXTURE_PACKING_H

#include "compile/texture/texel_image.h"
#include "compile/texture/textures.h"
#include "image/io.h"

/* All that a texture's texels are made from. */
typedef struct TextureRecipe {
    ImageSource source;
    Image picture; /* Its header. If it has pixels too, the source is not read. */
    ColorSpace color_space;
    int alpha_type;
} TextureRecipe;

/* The size and format of what `recipe_pack` makes, without any texels. */
TexelImage recipe_form(const TextureRecipe *recipe);

/* Fills an image of that form, and may add TEXTURE_SRGB to it. The picture is decoded in place,
 * and takes no memory of its own. */
bool recipe_pack(const TextureRecipe *recipe, TexelImage *target, int threads, Error *error);

#endif
