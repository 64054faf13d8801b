/* Compiles shader graphs to programs of the shader VM, and loads the textures that they use. */
#ifndef CLEAVE_COMPILE_SHADER_SHADERS_H
#define CLEAVE_COMPILE_SHADER_SHADERS_H

#include "compile/shader/summary.h"

/* Fills `shaders` (in the scene's order) and `programs`, and adds to `needs`.
 * Shaders that nothing uses are left empty. Release `summaries` even after a failure. */
bool compile_shaders(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                     ShaderSummaries *summaries, Error *error);

/* Follows that. Fills `textures` and `texels`, and the summaries' keys and widths. */
bool compile_textures(const CompileOptions *options, CompiledScene *compiled,
                      ShaderSummaries *summaries, Error *error);

void shader_summaries_release(ShaderSummaries *summaries);

#endif
