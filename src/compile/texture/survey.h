/* Reads the textures' headers, and decides which textures are held whole and which are paged. */
#ifndef CLEAVE_COMPILE_TEXTURE_SURVEY_H
#define CLEAVE_COMPILE_TEXTURE_SURVEY_H

#include "compile/texture/textures.h"

/* Once shaders have marked the textures that they use, sets each one's key, recipe and problem. */
bool textures_survey(TextureSet *set, const CompileOptions *options, CompileCache *cache,
                     Error *error);

/* Whether a surveyed scene that leaves it open should have mip levels. They change the picture a
 * little, so this must not depend on the devices or on a memory limit. */
bool textures_call_for_mips(const TextureSet *set);

/* Sets each texture's `is_paged`. Paging alone changes no bit of the picture. */
void textures_choose_paging(TextureSet *set, const CompileOptions *options);

/* As in Cycles, a render goes on without a picture that is missing or damaged. Any other `problem`
 * of the texture's fills `error`. */
bool texture_tolerate(TextureSlot *texture, Error *error);

#endif
