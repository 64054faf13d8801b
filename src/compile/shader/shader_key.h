/* Recognising a shader whose results are cached: displaced vertices, or the world's map. */
#ifndef CLEAVE_COMPILE_SHADER_SHADER_KEY_H
#define CLEAVE_COMPILE_SHADER_SHADER_KEY_H

#include "compile/texture/textures.h"

/* Hashes the graph, its loaded images, and the time and the camera if it reads them. */
uint64_t shader_key(const Shader *shader, const TextureSet *textures,
                    const CompiledScene *compiled);

bool shader_reads_camera(const Shader *shader);

#endif
