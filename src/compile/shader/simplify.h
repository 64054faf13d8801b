/* Algebra on single instructions, as they are added to a program. */
#ifndef CLEAVE_COMPILE_SHADER_SIMPLIFY_H
#define CLEAVE_COMPILE_SHADER_SIMPLIFY_H

#include "compile/shader/code.h"

/* As code_add, but the results may be values that exist already, or come from cheaper
 * instructions. Results that are always equal become one value. */
void code_add_simplified(ProgramCode *code, Op *op);

#endif
