/* Opens the modules that bridge to C++ libraries. */
#include "base/bridge.h"

#include "base/library.h"

#include <stdio.h>

const void *bridge_open(const char *name, const char *library, Error *error)
{
    char file[64];
    snprintf(file, sizeof file, "libcleave-%s" MODULE_SUFFIX, name);
    Error cause = {0};
    void *module = library_open(file, &cause);
    const void *table = module ? library_symbol(module, "cleave_bridge_table") : NULL;
    if (!table) {
        error_set(error, CLEAVE_ERROR_UNSUPPORTED,
                  "this needs %s: use Cleave's release bundle, or build Cleave where that "
                  "library's headers are installed (%s)",
                  library, module ? "the module is not Cleave's" : cause.message);
    }
    return table;
}
