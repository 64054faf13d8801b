/* Names the entries of the disk cache, and removes those that have fallen out of use. */
#include "base/disk_cache.h"

#include "base/array.h"
#include "base/environment.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

enum { KEY_DIGITS = 32, SECONDS_PER_HOUR = 60 * 60 };

typedef struct CacheEntry {
    char *path;
    uint64_t bytes;
    int64_t used; /* Seconds from 1970. */
} CacheEntry;

typedef struct Listing {
    const char *suffix;
    ARRAY(CacheEntry) entries;
    uint64_t bytes;
} Listing;

static bool path_in(const char *folder, const char *name, char path[PATH_BYTES])
{
    const char *chosen = folder ? folder : environment_text("CLEAVE_CACHE_DIR");
    char usual[PATH_BYTES];
    return (chosen || user_cache_folder(usual)) &&
           snprintf(path, PATH_BYTES, "%s/%s", chosen ? chosen : usual, name) < PATH_BYTES;
}

bool disk_cache_path(const char *name, char path[PATH_BYTES])
{
    return path_in(NULL, name, path);
}

bool disk_cache_entry(const char *folder, const uint64_t key[2], const char *suffix,
                      char path[PATH_BYTES])
{
    char name[2 * KEY_DIGITS];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 "%s", key[0], key[1], suffix);
    return path_in(folder, name, path);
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
static void list_entry(void *context, const char *name, const char *path)
{
    Listing *listing = context;
    FileStatus status;
    if (strspn(name, "0123456789abcdef") == KEY_DIGITS &&
        !strncmp(name + KEY_DIGITS, listing->suffix, strlen(listing->suffix)) &&
        file_status(path, &status)) {
        const CacheEntry entry = {string_copy(path, NULL), status.size,
                                  status.modified / 1000000000};
        if (entry.path && ARRAY_PUSH(&listing->entries, entry, NULL)) {
            listing->bytes += entry.bytes;
        } else {
            memory_free(entry.path);
        }
    }
}

static int oldest_first(const void *a, const void *b)
{
    const int64_t first = ((const CacheEntry *)a)->used, second = ((const CacheEntry *)b)->used;
    return (first > second) - (first < second);
}

void disk_cache_prune(const char *folder, const char *suffix, int days, uint64_t max_bytes)
{
    Listing listing = {.suffix = suffix};
    char path[PATH_BYTES];
    if (path_in(folder, ".", path)) {
        folder_visit(path, list_entry, &listing);
    }
    if (listing.entries.count) {
        qsort(listing.entries.items, listing.entries.count, sizeof(CacheEntry), oldest_first);
    }
    const int64_t now = time(NULL);
    for (size_t i = 0; i < listing.entries.count; i++) {
        const CacheEntry entry = listing.entries.items[i];
        const int64_t hours = listing.bytes > max_bytes ? 1 : 24 * (int64_t)days;
        if (now - entry.used > hours * SECONDS_PER_HOUR && file_remove(entry.path)) {
            listing.bytes -= entry.bytes;
        }
        memory_free(entry.path);
    }
    ARRAY_FREE(&listing.entries);
}
