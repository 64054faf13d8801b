/* The last pass over a program's code, which knows what is read of each instruction. */
#ifndef CLEAVE_COMPILE_SHADER_FUSE_H
#define CLEAVE_COMPILE_SHADER_FUSE_H

#include "compile/shader/code.h"

/* Gives textures their cheapest instructions: one that makes only what is read, or one for all
 * three samples of a bump. No instruction may be added afterwards. */
void code_fuse(ProgramCode *code);

#endif
