/* Adds the instruction from which an image chooses its mip level. */
#ifndef CLEAVE_COMPILE_SHADER_FOOTPRINT_H
#define CLEAVE_COMPILE_SHADER_FOOTPRINT_H

#include "compile/shader/code.h"

/* Takes a vector at the footprint's centre and at its two sides, and gives its spread. */
Operand3 add_footprint(ProgramCode *code, Operand3 center, Operand3 along_x, Operand3 along_y);

#endif
