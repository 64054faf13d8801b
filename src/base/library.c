/* Opens shared libraries on POSIX, where libcleave's run path names its own folder. */
#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

void *library_open(const char *file, Error *error)
{
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        error_set(error, CLEAVE_ERROR_UNSUPPORTED, "%s", dlerror());
    }
    return library;
}

void *library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

/* ISO C cannot cast an object's pointer to a function's, so its bytes are copied. */
bool library_function(void *library, const char *name, void *place)
{
    void *address = library_symbol(library, name);
    memcpy(place, (const void *)&address, sizeof address);
    return address != NULL;
}
