/* Lowers a graph's closure tree to one of its shader programs. */
#ifndef CLEAVE_COMPILE_SHADER_CLOSURES_H
#define CLEAVE_COMPILE_SHADER_CLOSURES_H

#include "compile/shader/lowering.h"

typedef struct EmissionEstimate {
    Vec3 estimate;
    bool exact;
} EmissionEstimate;

/* Adds one of a shader's programs to the code. */
EmissionEstimate lower_program(Lowering *lowering, const Shader *shader, ProgramKind kind);

#endif
