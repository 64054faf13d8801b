/* Transforms that change while the shutter is open. */
#ifndef CLEAVE_COMPILE_MOTION_H
#define CLEAVE_COMPILE_MOTION_H

#include "compile/options.h"

/* Whether a list of transforms, twelve floats each, is to be blurred. */
bool motion_blurs(const Scene *scene, const FloatArray *motion);

/* Appends the list to `motion_keys`, and says where. */
bool motion_append(CompiledScene *compiled, const FloatArray *motion, uint *first, uint *steps,
                   Error *error);

/* Holds `bounds` at every moment of a run of keys. */
Bounds motion_bounds(const MotionKey *keys, uint steps, Bounds bounds);

#endif
