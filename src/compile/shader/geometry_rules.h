/* The lowering rules of the nodes that read the geometry or its attributes. */
#ifndef CLEAVE_COMPILE_SHADER_GEOMETRY_RULES_H
#define CLEAVE_COMPILE_SHADER_GEOMETRY_RULES_H

#include "compile/shader/lowering.h"

/* Adds one of the instructions whose only socket is a VECTOR_RESULT. */
Operand3 add_geometry_input(ProgramCode *code, uint32_t opcode, Shift shift);
Operand3 add_implicit(ProgramCode *code, SocketRole role, Shift shift);
bool apply_geometry_rule(const NodeSite *site, Op *op); /* False when the node has none here. */

/* The centre, and the two places beside it, at which a bump samples its height. */
enum { BUMP_SAMPLES = 3 };
Shift bump_shift(Shift from, int sample, float filter_width);
void add_bump(ProgramCode *code, Op *op, Shift from, float filter_width);

/* False, with nothing added, unless `name` may be a voxel grid here. It may be NULL. A factor
 * of the Principled Volume is 1 where it is absent, and one voxel at random as it is in Cycles,
 * which shows where a flame's edge is hot. */
bool add_voxel_lookup(const NodeSite *site, const char *name, bool is_factor, VoxelLookupOp *found);

#endif
