/* The second step of lowering a node: a rule may change or replace its instruction. */
#ifndef CLEAVE_COMPILE_SHADER_RULES_H
#define CLEAVE_COMPILE_SHADER_RULES_H

#include "compile/shader/lowering.h"

/* Adds the instruction, or what stands for it, to the code. */
void apply_rule(const NodeSite *site, Op *op);

/* The offset of the table of OP_BLACKBODY or of OP_WAVELENGTH. */
uint32_t add_spectrum_table(Lowering *lowering, uint32_t opcode);

/* Applies a texture node's own mapping to its vector. */
Operand3 add_texture_mapping(const NodeSite *site, Operand3 vector);

#endif
