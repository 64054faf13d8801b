/* The input becomes a file in a folder of its own. */
#include <cleave/staging.h>

#include "base/memory.h"
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "/tmp/cleave-fuzz-XXXXXX";
static char path[64];

static void remove_folder(void)
{
    unlink(path);
    rmdir(folder);
}

/* Paths that leave the folder would make a run depend on the machine. */
static bool may_leave_folder(const uint8_t *data, size_t size)
{
    return memmem(data, size, "\"/", 2) || memmem(data, size, "..", 2) || memchr(data, '%', size) ||
           memchr(data, '\\', size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Most changes of a byte only break the JSON, so most mutations change a digit of a number. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    for (size_t i = seed / 64 % MAX(size, 1); seed % 4 && i + 1 < size; i++) {
        if (strchr(":[,", data[i]) && data[i + 1] >= '0' && data[i + 1] <= '9') {
            data[i + 1] = (uint8_t)('0' + seed / 4 % 10);
            return size;
        }
    }
    return LLVMFuzzerMutate(data, size, room);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!path[0] && (!mkdtemp(folder) || atexit(remove_folder))) {
        abort();
    }
    snprintf(path, sizeof path, "%s/model.glb", folder);
    if (may_leave_folder(data, size)) {
        return 0;
    }
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file)) {
        abort();
    }
    Error error = {0};
    cleave_scene *scene = cleave_scene_load(path, NULL, &error);
    const bool ok = scene && cleave_scene_set_time(scene, 12, 0.5f, &error);
    cleave_scene_destroy(scene);
    if ((!ok && !error.status) || memory_live_blocks()) {
        abort();
    }
    return 0;
}
