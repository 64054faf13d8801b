/* The lowering rules of the nodes that read attributes or voxel grids by name. */
#ifndef CLEAVE_COMPILE_SHADER_ATTRIBUTE_RULES_H
#define CLEAVE_COMPILE_SHADER_ATTRIBUTE_RULES_H

#include "compile/shader/lowering.h"

/* Adds one of the instructions whose only socket is a VECTOR_RESULT. */
Operand3 add_geometry_input(ProgramCode *code, uint32_t opcode, Shift shift);
LookupOp add_attribute_lookup(const NodeSite *site, uint32_t attribute);

/* The last two are the Principled Volume's. Those are 1 where they are absent, and one voxel at
 * random as they are in Cycles, which shows where a flame's edge is hot. */
typedef enum GridRole { GRID_AS_ATTRIBUTE, GRID_AS_FACTOR, GRID_AS_TEMPERATURE } GridRole;

/* False, with nothing added, unless `name` may be a voxel grid here. It may be NULL. */
bool add_voxel_lookup(const NodeSite *site, const char *name, GridRole role, VoxelLookupOp *found);

bool apply_attribute_rule(const NodeSite *site, Op *op); /* False when the node has none here. */

#endif
