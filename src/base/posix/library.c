/* Opens shared libraries on POSIX, where libcleave's run path names its own folder. */
#include "base/library.h"

#include <dlfcn.h>
#include <stdio.h>

static void *open_with(const char *file, int flags, Error *error)
{
    void *library = dlopen(file, flags);
    if (!library) {
        error_set(error, CLEAVE_ERROR_UNSUPPORTED, "%s", dlerror());
    }
    return library;
}

void *library_open(const char *file, Error *error)
{
    return open_with(file, RTLD_LAZY | RTLD_LOCAL, error);
}

void *library_open_global(const char *file, Error *error)
{
    return open_with(file, RTLD_NOW | RTLD_GLOBAL, error);
}

void *library_global_scope(void *library)
{
    (void)library;
    return RTLD_DEFAULT;
}

bool library_own_path(char path[PATH_BYTES])
{
    static const char marker = 0;
    Dl_info library;
    /* A relative path would be taken from wherever the working folder is by now. */
    return dladdr(&marker, &library) && library.dli_fname && library.dli_fname[0] == '/' &&
           snprintf(path, PATH_BYTES, "%s", library.dli_fname) < PATH_BYTES;
}

void *library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}
