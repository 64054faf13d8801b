/* File names inside scene files, which were often written on another system. */
#ifndef CLEAVE_FORMATS_PATH_H
#define CLEAVE_FORMATS_PATH_H

#include "base/memory.h"

/* The path of `name`, which is absolute or relative to the folder of the file `referrer`. Where
 * there is no such file, backslashes are taken for slashes, and each part that only one entry of
 * its folder matches but for letter case is corrected. The file need not exist. The caller frees
 * the result. */
char *path_resolve(const char *referrer, const char *name, Error *error);

/* Ignores letter case. `extension` includes its dot. */
bool path_has_extension(const char *path, const char *extension);

/* What follows the last slash or backslash. */
const char *path_base_name(const char *path);

#endif
