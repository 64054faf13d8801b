/* Which volumes camera rays start in. */
#ifndef CLEAVE_COMPILE_VOLUME_CAMERA_VOLUMES_H
#define CLEAVE_COMPILE_VOLUME_CAMERA_VOLUMES_H

#include "compile/context.h"

/* Fills in `camera_volumes` where all rays agree, and else marks the object with `holds_camera`. */
void compile_camera_volumes(CompiledScene *out);

#endif
