/* The scene compiler, which turns a scene into the flat arrays of a compiled scene. */
#ifndef CLEAVE_COMPILE_COMPILE_H
#define CLEAVE_COMPILE_COMPILE_H

#include "compile/options.h"

/* `compiled` is zeroed, or is an earlier result, of which all that is
 * still wanted is kept. It is released on failure, and keeps no pointer into the scene. */
bool compile_scene(const Scene *scene, const CompileOptions *options, CompiledScene *compiled,
                   Error *error);

/* Brings `compiled` up to date when only the camera has changed, by changing its Params alone.
 * Returns false, and changes nothing, if that is not enough. */
bool compile_camera_only(const Scene *scene, const CompileOptions *options,
                         CompiledScene *compiled);

#endif
