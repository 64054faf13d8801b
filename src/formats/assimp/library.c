/* Loads Assimp's shared library and finds its functions. */
#include "formats/assimp/library.h"

#include "base/library.h"

#include <pthread.h>

#define ASSIMP_LIBRARY_NAME LIBRARY_FILE("assimp", ASSIMP_MAJOR)

static Assimp functions;
static bool is_complete;

static void load_library(void)
{
    void *library = library_open(ASSIMP_LIBRARY_NAME, NULL);
#define FIND_FUNCTION(name) &&library_function(library, #name, &functions.name)
    is_complete = library ASSIMP_FUNCTIONS(FIND_FUNCTION);
}

const Assimp *assimp_open(Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_library);
    if (!is_complete) {
        error_set(error, CLEAVE_ERROR_UNSUPPORTED,
                  "reading it needs Assimp, but " ASSIMP_LIBRARY_NAME " is not installed");
        return NULL;
    }
    return &functions;
}
