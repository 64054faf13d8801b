/* What a finished program asks of the device, the geometry and the textures. */
#ifndef CLEAVE_COMPILE_SHADER_NEEDS_H
#define CLEAVE_COMPILE_SHADER_NEEDS_H

#include "compile/shader/code.h"
#include "compile/shader/textures.h"
#include "compile/shaders.h"

typedef struct ProgramNeeds {
    uint64_t features;
    uint32_t lobes;
    bool varies;          /* With anything but its operands. */
    bool varies_in_space; /* Within one object, along one ray. */
} ProgramNeeds;

/* Of code that has been emitted. Adds to `node_types`, `summary` and the textures that are used. */
bool program_needs(const Code *code, ulong *node_types, ShaderSummary *summary,
                   TextureSet *textures, ProgramNeeds *needs);

#endif
