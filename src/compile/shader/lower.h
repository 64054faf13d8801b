/* Lowers nodes to instructions of the shader VM. A node's instruction is filled from its sockets;
 * a few nodes then have a rule that changes or replaces it. */
#ifndef CLEAVE_COMPILE_SHADER_LOWER_H
#define CLEAVE_COMPILE_SHADER_LOWER_H

#include "compile/shader/lowering.h"

/* What a link carries, converted to `type`. Lowers whatever that takes. */
Operand3 lower_link(Lowering *lowering, NodeLink link, FieldType type, Shift shift);

/* A closure node's instruction with its inputs filled in. It is not added. */
Op lower_closure_inputs(Lowering *lowering, uint32_t node);

#endif
