/* What a finished program asks of the device, the geometry and the textures. */
#ifndef CLEAVE_COMPILE_SHADER_REQUIREMENTS_H
#define CLEAVE_COMPILE_SHADER_REQUIREMENTS_H

#include "compile/shader/code.h"
#include "compile/shader/summary.h"

typedef struct ProgramRequirements {
    uint64_t features;
    uint32_t lobes;
    bool varies;          /* With anything but its operands. */
    bool varies_in_space; /* Within one object, along one ray. */
} ProgramRequirements;

/* Of code that has been emitted. Adds to `summary` and the textures that are used. */
bool program_requirements(const ProgramCode *code, ShaderSummary *summary, TextureSet *textures,
                          ProgramRequirements *needs);

/* For the opacity program of a transparent surface. */
void program_mark_masks(const ProgramCode *code, TextureSet *textures);

#endif
