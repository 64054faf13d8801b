/* Finds and loads the Open Image Denoise library. */
#include "film/oidn.h"

#include "base/environment.h"
#include "base/filesystem.h"
#include "base/library.h"

#include <stdio.h>
#include <string.h>

#define LIBRARY LIBRARY_FILE("OpenImageDenoise", "2")
#define ADVICE                                                                                \
    "Install it (scripts/denoiser in Cleave's source, conda install -c conda-forge "          \
    "openimagedenoise, or a release from openimagedenoise.org), put Blender on PATH, or set " \
    "CLEAVE_OIDN_LIBRARY to the path of " LIBRARY

static void *open_under(const char *prefix, const char *folder)
{
    char path[2 * PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s/" LIBRARY, prefix, folder);
    return library_open(path, NULL);
}

/* Blender's own builds have a copy. */
static void *open_beside_blender(void)
{
    void *library = NULL;
    for (const char *folder = environment_text("PATH"); folder && *folder && !library;) {
        const size_t length = strcspn(folder, PATH_LIST_SEPARATOR);
        char program[PATH_BYTES];
        char real[PATH_BYTES];
        snprintf(program, sizeof program, "%.*s/blender" PROGRAM_SUFFIX, (int)length, folder);
        if (path_is_absolute(program) && length && path_real(program, real)) {
            real[path_folder_length(real) - 1] = 0;
            library = open_under(real, BLENDER_LIBRARIES);
        }
        folder += length + (folder[length] != 0);
    }
    return library;
}

static void *find_library(Error *error)
{
    const char *named = environment_text("CLEAVE_OIDN_LIBRARY");
    const char *conda = environment_text("CONDA_PREFIX");
    Error cause;
    void *library = library_open(named ? named : LIBRARY, &cause);
    if (!library) {
        error_set(error, CLEAVE_ERROR_UNSUPPORTED,
                  "denoising needs Open Image Denoise 2, which cannot be opened (%s). " ADVICE,
                  cause.message);
    }
    if (!library && !named && conda) {
        library = open_under(conda, CONDA_LIBRARIES);
    }
    return library || named ? library : open_beside_blender();
}

static bool find_function(void *library, const char *name, void *place, Error *error)
{
    return library_function(library, name, place) ||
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
