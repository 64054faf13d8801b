/* How long a shader program can take, for devices whose launches must be short. */
#ifndef CLEAVE_COMPILE_SHADER_STEPS_H
#define CLEAVE_COMPILE_SHADER_STEPS_H

#include "compile/shader/emit.h"

/* In the steps of kernel/data/shader.h, if every instruction runs. It is right to a factor of a
 * few. */
uint32_t program_steps(const UintArray *programs, const EmittedProgram *program);

#endif
