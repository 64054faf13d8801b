/* Lowers the output node's own normal, or its displacement as a bump. */
#ifndef CLEAVE_COMPILE_SHADER_SURFACE_NORMAL_H
#define CLEAVE_COMPILE_SHADER_SURFACE_NORMAL_H

#include "compile/shader/lowering.h"

void lower_surface_normal(Lowering *lowering, const Shader *shader, const ShaderNode *output);

#endif
