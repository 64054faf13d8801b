/* The lowering rules of the nodes that read attributes or voxel grids by name. */
#ifndef CLEAVE_COMPILE_SHADER_ATTRIBUTE_RULES_H
#define CLEAVE_COMPILE_SHADER_ATTRIBUTE_RULES_H

#include "compile/shader/lowering.h"

/* Adds one of the instructions whose only socket is a VECTOR_RESULT. */
Operand3 add_geometry_input(ProgramCode *code, uint32_t opcode, Shift shift);
LookupOp add_attribute_lookup(const NodeSite *site, uint32_t attribute);

/* False, with nothing added, unless `name` may be a voxel grid here. It may be NULL. A factor
 * of the Principled Volume is 1 where it is absent, and one voxel at random as it is in Cycles,
 * which shows where a flame's edge is hot. */
bool add_voxel_lookup(const NodeSite *site, const char *name, bool is_factor, VoxelLookupOp *found);

bool apply_attribute_rule(const NodeSite *site, Op *op); /* False when the node has none here. */

#endif
