/* The process's environment variables, and the folders that they name. */
#ifndef CLEAVE_BASE_ENVIRONMENT_H
#define CLEAVE_BASE_ENVIRONMENT_H

#include "base/system.h"

#include <stdbool.h>
#include <string.h>

/* The variable's value, or NULL if it is unset or empty. */
const char *environment_text(const char *name);

/* Whether it is set to something other than nothing or 0. */
static inline bool environment_flag(const char *name)
{
    const char *value = environment_text(name);
    return value && strcmp(value, "0") != 0;
}

/* NULL unsets it. Not for the library, whose host may have other threads. */
bool environment_set(const char *name, const char *value);

/* Where the system wants this user's caches of Cleave. The folder may not exist yet. */
bool user_cache_folder(char path[PATH_BYTES]);

#endif
