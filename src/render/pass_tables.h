/* What the kernel needs to write passes, added to a scene once it has been compiled. */
#ifndef CLEAVE_RENDER_PASS_TABLES_H
#define CLEAVE_RENDER_PASS_TABLES_H

#include "render/plan.h"

/* Fills in the film's parameters and tables, and the plan's manifests. */
bool add_pass_tables(const Scene *scene, RenderPlan *plan, CompiledScene *compiled, Error *error);

#endif
