/* Daylight, worked out once into the table that kernel/data/node_tables.h describes. */
#ifndef CLEAVE_COMPILE_SKY_SKY_H
#define CLEAVE_COMPILE_SKY_SKY_H

#include "scene/graph.h"

/* `node` is a Sky Texture node, and `table` is empty. */
bool sky_table(const ShaderNode *node, const Transform *from_rec709, int threads, FloatArray *table,
               Error *error);

#endif
