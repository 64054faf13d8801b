/* Finds the triangle that lies at each texel of the map that is to be baked. */
#ifndef CLEAVE_RENDER_BAKE_H
#define CLEAVE_RENDER_BAKE_H

#include "render/plan.h"

/* Appends the table to the compiled scene, and fills in which pixels the plan's bake covers.
 * Without a type of bake, the table is made of the camera's `bake_points`. */
bool add_bake_map(const Scene *scene, RenderPlan *plan, CompiledScene *compiled, Error *error);

#endif
