/* The list of volumes: one for each volume shader of each object, and the world's. */
#ifndef CLEAVE_COMPILE_VOLUME_VOLUMES_H
#define CLEAVE_COMPILE_VOLUME_VOLUMES_H

#include "compile/context.h"

bool compile_volumes(Compiler *compiler, Error *error);

#endif
