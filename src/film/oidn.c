/* Finds and loads the Open Image Denoise library. */
#include "film/oidn.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY "libOpenImageDenoise.so.2"
#define ADVICE                                                                              \
    "Install it (conda install -c conda-forge openimagedenoise, your system's package, or " \
    "a release from openimagedenoise.org), put Blender on PATH, or set "                    \
    "CLEAVE_OIDN_LIBRARY to the path of " LIBRARY

static void *open_under(const char *prefix)
{
    char path[PATH_MAX + sizeof "/lib/" LIBRARY];
    snprintf(path, sizeof path, "%s/lib/" LIBRARY, prefix);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* Blender's own builds keep it in lib, beside the program. */
static void *open_beside_blender(void)
{
    void *library = NULL;
    for (const char *folder = getenv("PATH"); folder && *folder && !library;) {
        const size_t length = strcspn(folder, ":");
        char program[PATH_MAX];
        char real[PATH_MAX];
        snprintf(program, sizeof program, "%.*s/blender", (int)length, folder);
        if (*folder == '/' && realpath(program, real)) {
            *strrchr(real, '/') = 0;
            library = open_under(real);
        }
        folder += length + (folder[length] == ':');
    }
    return library;
}

static void *find_library(Error *error)
{
    const char *named = getenv("CLEAVE_OIDN_LIBRARY");
    const char *conda = getenv("CONDA_PREFIX");
    const bool is_named = named && *named;
    void *library = dlopen(is_named ? named : LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        error_set(error, CLEAVE_ERROR_UNSUPPORTED,
                  "denoising needs Open Image Denoise 2, which cannot be opened (%s). " ADVICE,
                  dlerror());
    }
    if (!library && !is_named && conda) {
        library = open_under(conda);
    }
    return library || is_named ? library : open_beside_blender();
}

/* ISO C cannot cast an object's pointer to a function's, so its bytes are copied. */
static bool find_function(void *library, const char *name, void *place, Error *error)
{
    void *function = dlsym(library, name);
    memcpy(place, (const void *)&function, sizeof function);
    return function ||
           FAIL(error, CLEAVE_ERROR_UNSUPPORTED,
                "the library has no %s, so it is not Open Image Denoise 2. " ADVICE, name);
}

#define FIND_FUNCTION(result, name, parameters) \
    &&find_function(library, "oidn" #name, (void *)&oidn->name, error)

bool oidn_open(Oidn *oidn, Error *error)
{
    Error problem;
    void *library = find_library(&problem);
    if (!library) {
        return FAIL(error, problem.status, "%s", problem.message);
    }
    return true OIDN_FUNCTIONS(FIND_FUNCTION);
}
