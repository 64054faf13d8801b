#include "support/test.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

static char scratch_folder[PATH_BYTES];

void check_near(double actual, double expected, double tolerance, const char *text,
                const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        fail_msg("%s:%d: %s is %.9g, not %.9g within %g", file, line, text, actual, expected,
                 tolerance);
    }
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("\"%s\" does not contain \"%s\"", text, part);
    }
}

static void remove_scratch_folder(void)
{
    folder_remove(scratch_folder);
}

const char *scratch_path(const char *name)
{
    static char paths[8][1024];
    static unsigned next;
    if (!scratch_folder[0]) {
        assert_true(folder_create_temporary(scratch_folder));
        atexit(remove_scratch_folder);
    }
    char *path = paths[next++ % COUNT_OF(paths)];
    snprintf(path, sizeof paths[0], "%s/%s", scratch_folder, name);
    return path;
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    Error error;
    assert_ok(file_write(path, text, strlen(text), &error), &error);
    return path;
}

static void add_path(void *context, const char *name, const char *path)
{
    (void)name;
    FileList *list = context;
    assert_true(list->count < COUNT_OF(list->paths));
    snprintf(list->paths[list->count++], sizeof list->paths[0], "%s", path);
}

const FileList *list_folder(const char *path)
{
    static FileList list;
    list.count = 0;
    folder_visit(path, add_path, &list);
    return &list;
}

/* Knuth's 64-bit linear congruential generator; its top bits are good enough for tests. */
float random_next(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (float)(*seed >> 40) * 0x1p-24f;
}
