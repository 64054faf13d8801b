/* Checks of model files that come before Assimp.
 *
 * Assimp hangs on some files that end early, makes do with others, and names no line when it does
 * refuse one. So OBJ, PLY and STL files are looked through first. */
#ifndef CLEAVE_FORMATS_ASSIMP_CHECK_H
#define CLEAVE_FORMATS_ASSIMP_CHECK_H

#include "base/array.h"
#include "base/log.h"

/* Picks the check by the extension. A zero byte must follow the contents. */
bool check_model_file(const char *path, const ByteArray *contents, const Log *log, Error *error);

#endif
