/* Names the entries of the disk cache, and removes those that have fallen out of use. */
#include "base/disk_cache.h"

#include "base/environment.h"

#include <inttypes.h>
#include <time.h>

enum { KEY_DIGITS = 32, SECONDS_PER_DAY = 24 * 60 * 60 };

typedef struct Pruning {
    const char *suffix;
    int64_t oldest; /* Seconds from 1970. */
} Pruning;

bool disk_cache_path(const char *name, char path[PATH_BYTES])
{
    const char *chosen = environment_text("CLEAVE_CACHE_DIR");
    char usual[PATH_BYTES];
    return (chosen || user_cache_folder(usual)) &&
           snprintf(path, PATH_BYTES, "%s/%s", chosen ? chosen : usual, name) < PATH_BYTES;
}

bool disk_cache_entry(const uint64_t key[2], const char *suffix, char path[PATH_BYTES])
{
    char name[2 * KEY_DIGITS];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 "%s", key[0], key[1], suffix);
    return disk_cache_path(name, path);
}

void disk_cache_make_folders(char *path)
{
    for (char *end = strpbrk(path + 1, PATH_SEPARATORS); end;
         end = strpbrk(end + 1, PATH_SEPARATORS)) {
        const char separator = *end;
        *end = 0;
        folder_create(path);
        *end = separator;
    }
}

void disk_cache_mark_used(const char *path)
{
    file_set_modified(path, time(NULL));
}

/* The folder may hold the user's own files too. An entry's temporary file counts as ours. */
static void remove_if_unused(void *context, const char *name, const char *path)
{
    const Pruning *pruning = context;
    FileStatus status;
    if (strspn(name, "0123456789abcdef") == KEY_DIGITS &&
        !strncmp(name + KEY_DIGITS, pruning->suffix, strlen(pruning->suffix)) &&
        file_status(path, &status) && status.modified / 1000000000 < pruning->oldest) {
        file_remove(path);
    }
}

void disk_cache_prune(const char *suffix, int days)
{
    Pruning pruning = {suffix, time(NULL) - (int64_t)days * SECONDS_PER_DAY};
    char folder[PATH_BYTES];
    if (disk_cache_path(".", folder)) {
        folder_visit(folder, remove_if_unused, &pruning);
    }
}
