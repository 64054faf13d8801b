/* Shared libraries that are opened at run time. None is ever closed. */
#ifndef CLEAVE_BASE_LIBRARY_H
#define CLEAVE_BASE_LIBRARY_H

#include "base/error.h"

/* A bare file name is looked for beside libcleave, and then where the system looks. The error holds
 * the loader's own words. */
void *library_open(const char *file, Error *error);

/* NULL if the library lacks it. */
void *library_symbol(void *library, const char *name);

/* Stores the function's address in the function pointer at `place`. */
bool library_function(void *library, const char *name, void *place);

#endif
