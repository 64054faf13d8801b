/* The world's guide, for sampling the world by its visibility. Indoors, most of the world is
 * hidden, and what shows depends on the place. So space is cut into regions, and each gets its own
 * top levels of the world's map, weighted by what it can see. This does the work of light portals,
 * without anyone having to place them. */
#ifndef CLEAVE_COMPILE_LIGHT_GUIDE_H
#define CLEAVE_COMPILE_LIGHT_GUIDE_H

#include "compile/options.h"

/* Needs the BVH to trace. The result depends on the scene and the picture's size alone, so parts of
 * a render that are made apart agree. */
bool compile_world_guide(CompiledScene *compiled, const CompileOptions *options, Error *error);

#endif
