/* Shared libraries that are opened at run time. None is ever closed. */
#ifndef CLEAVE_BASE_LIBRARY_H
#define CLEAVE_BASE_LIBRARY_H

#include "base/error.h"
#include "base/system.h"

#include <string.h>

/* A bare file name is looked for beside libcleave, and then where the system looks. The error holds
 * the loader's own words. */
void *library_open(const char *file, Error *error);

/* Likewise, but where the system allows, libraries that are opened later see its symbols. */
void *library_open_global(const char *file, Error *error);

/* For library_symbol, in place of a library that was opened as global. It finds first what a
 * profiler or checker has put before that library. */
void *library_global_scope(void *library);

/* The absolute path of the library or program that holds this code. */
bool library_own_path(char path[PATH_BYTES]);

/* NULL if the library lacks it. */
void *library_symbol(void *library, const char *name);

/* Stores the function's address in the function pointer at `place`. */
static inline bool library_function(void *library, const char *name, void *place)
{
    /* ISO C cannot cast an object's pointer to a function's, so its bytes are copied. */
    void *address = library_symbol(library, name);
    memcpy(place, (const void *)&address, sizeof address);
    return address != NULL;
}

#endif
