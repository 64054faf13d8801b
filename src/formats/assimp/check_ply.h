/* Checks that a PLY file holds what its header promises. */
#ifndef CLEAVE_FORMATS_ASSIMP_CHECK_PLY_H
#define CLEAVE_FORMATS_ASSIMP_CHECK_PLY_H

#include "formats/assimp/scan.h"

bool check_ply(Scanner *scan);

#endif
