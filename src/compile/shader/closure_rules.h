/* The lowering rules of closure nodes. */
#ifndef CLEAVE_COMPILE_SHADER_CLOSURE_RULES_H
#define CLEAVE_COMPILE_SHADER_CLOSURE_RULES_H

#include "compile/shader/lowering.h"

/* Puts an instruction into the form that the kernel wants. False when it would do nothing. */
bool prepare_closure(Lowering *lowering, const ShaderNode *node, ProgramKind kind, Op *op);

#endif
