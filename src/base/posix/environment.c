/* Environment variables and the cache folder on POSIX. */
#include "base/environment.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __APPLE__
#define CACHES_IN_HOME "Library/Caches"
#else
#define CACHES_IN_HOME ".cache"
#endif

const char *environment_text(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

bool environment_set(const char *name, const char *value)
{
    return (value ? setenv(name, value, 1) : unsetenv(name)) == 0;
}

bool user_cache_folder(char path[PATH_BYTES])
{
    const char *caches = environment_text("XDG_CACHE_HOME");
    const char *home = environment_text("HOME");
    if (caches) {
        return snprintf(path, PATH_BYTES, "%s/cleave", caches) < PATH_BYTES;
    }
    return home && snprintf(path, PATH_BYTES, "%s/" CACHES_IN_HOME "/cleave", home) < PATH_BYTES;
}
