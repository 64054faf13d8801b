/* The names that a scene gives to passes: its light groups and its shaders' AOVs. */
#ifndef CLEAVE_RENDER_NAMES_H
#define CLEAVE_RENDER_NAMES_H

#include "film/legend.h"

/* Lists them in the legend, for the passes that are wanted. It warns if there are none. */
bool find_pass_names(const Scene *scene, PassSet passes, const Log *log, Legend *legend,
                     Error *error);

/* Numbers the light group of each compiled object. */
void assign_light_groups(const Scene *scene, const Legend *legend, CompiledScene *compiled);

#endif
