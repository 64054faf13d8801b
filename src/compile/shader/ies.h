/* Lamps' measured profiles, in the IES LM-63 format. */
#ifndef CLEAVE_COMPILE_SHADER_IES_H
#define CLEAVE_COMPILE_SHADER_IES_H

#include "scene/graph.h"

/* Fills `table`, which is empty, as kernel/data/node_tables.h describes. `node` is an IES node,
 * whose profile is its `ies` text, or else the file that it names. */
bool ies_table(const ShaderNode *node, FloatArray *table, Error *error);

#endif
