/* The input becomes an OBJ, PLY or STL file, by its start. An OBJ is its own material library. */
#include <cleave/scene.h>

#include "base/memory.h"
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static char folder[] = "/tmp/cleave-fuzz-XXXXXX";
static char paths[4][64];

static void remove_folder(void)
{
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        unlink(paths[i]);
    }
    rmdir(folder);
}

static const char *write_as(size_t kind, const uint8_t *data, size_t size)
{
    static const char *const extensions[] = {"mtl", "obj", "ply", "stl"};
    snprintf(paths[kind], sizeof paths[kind], "%s/model.%s", folder, extensions[kind]);
    FILE *file = fopen(paths[kind], "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file)) {
        abort();
    }
    return paths[kind];
}

static bool names_a_library(const uint8_t *data, size_t size)
{
    bool found = false;
    for (size_t i = 0; i + strlen("mtllib") <= size; i++) {
        found |= strncasecmp((const char *)data + i, "mtllib", strlen("mtllib")) == 0;
    }
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!paths[0][0] && (!mkdtemp(folder) || atexit(remove_folder))) {
        abort();
    }
    write_as(0, data, size);
    /* A library in another folder would make a run depend on the machine. */
    if (!size || names_a_library(data, size)) {
        return 0;
    }
    const char *path = write_as(data[0] == 'p' ? 2 : data[0] == 's' ? 3 : 1, data, size);
    Error error = {0};
    cleave_scene *scene = cleave_scene_load(path, NULL, &error);
    const bool is_explained = scene || error.status;
    cleave_scene_destroy(scene);
    if (!is_explained || memory_live_blocks()) {
        abort();
    }
    return 0;
}
