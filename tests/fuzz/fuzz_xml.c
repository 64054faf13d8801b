/* libFuzzer's entry for the XML reader. The input becomes a file in a folder of its own, beside a
 * copy of the mesh that the corpus includes. */
#include <cleave/scene.h>

#include "base/file.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[] = "/tmp/cleave-fuzz-XXXXXX";
static char scene_path[64], part_path[64];

static void remove_folder(void)
{
    unlink(scene_path);
    unlink(part_path);
    rmdir(folder);
}

static void make_folder(void)
{
    static const char part[] =
        "<cycles><mesh P='0 0 0 1 0 0 0 1 0' nverts='3' verts='0 1 2'/></cycles>";
    if (!mkdtemp(folder) || atexit(remove_folder)) {
        abort();
    }
    (void)snprintf(scene_path, sizeof scene_path, "%s/scene.xml", folder);
    (void)snprintf(part_path, sizeof part_path, "%s/part.xml", folder);
    if (!file_write(part_path, part, strlen(part), NULL)) {
        abort();
    }
}

/* Paths that leave the folder would make a run depend on the machine. */
static bool may_leave_folder(const uint8_t *data, size_t size)
{
    static const char *const marks[] = {"=\"/", "='/", "@/", ".."};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (memmem(data, size, marks[i], strlen(marks[i]))) {
            return true;
        }
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!scene_path[0]) {
        make_folder();
    }
    if (may_leave_folder(data, size)) {
        return 0;
    }
    FILE *file = fopen(scene_path, "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file)) {
        abort();
    }
    cleave_scene *scene = cleave_scene_load(scene_path, NULL, NULL);
    if (!scene) { /* It may be an update. */
        scene = cleave_scene_load(part_path, NULL, NULL);
        cleave_scene_update(scene, scene_path, NULL, NULL);
    }
    if (scene) {
        cleave_scene_info info = {.size = sizeof info};
        cleave_scene_get_info(scene, &info);
        cleave_scene_destroy(scene);
    }
    if (memory_live_blocks()) {
        abort();
    }
    return 0;
}
