/* The lowering rules of the nodes that read the geometry: its places, directions and bumps. */
#ifndef CLEAVE_COMPILE_SHADER_GEOMETRY_RULES_H
#define CLEAVE_COMPILE_SHADER_GEOMETRY_RULES_H

#include "compile/shader/attribute_rules.h"

Operand3 add_implicit(ProgramCode *code, SocketRole role, Shift shift);
bool apply_geometry_rule(const NodeSite *site, Op *op); /* False when the node has none here. */

/* The centre, and the two places beside it, at which a bump samples its height. */
enum { BUMP_SAMPLES = 3 };
Shift bump_shift(Shift from, int sample, float filter_width);
void add_bump(ProgramCode *code, Op *op, Shift from, float filter_width);

#endif
