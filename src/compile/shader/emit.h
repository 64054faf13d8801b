/* Turns a program's code into the words that the shader VM runs. */
#ifndef CLEAVE_COMPILE_SHADER_EMIT_H
#define CLEAVE_COMPILE_SHADER_EMIT_H

#include "compile/shader/code.h"

typedef struct EmittedProgram {
    uint32_t start, closures, end; /* In `programs`; see ShaderData. */
    uint32_t node_values;
    uint32_t stack_slots;
} EmittedProgram;

/* Drops what nothing needs, leaving those instructions' regions NONE, then appends the program to
 * `programs`. With `may_split`, a costly one is split for a node stage. */
bool code_emit(ProgramCode *code, bool may_split, EmittedProgram *emitted);

#endif
