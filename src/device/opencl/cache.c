/* The disk cache of built OpenCL programs. */
#include "device/opencl/cache.h"

#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 1, KEY_DIGITS = 32, UNUSED_SECONDS = 60 * 24 * 60 * 60 };

#define SUFFIX ".clbin"

/* An entry is this and then the driver's binary. Drivers can crash on a damaged one. */
typedef struct CacheHeader {
    char magic[8];
    uint64_t version;
    ProgramKey key;
    uint64_t checksum;
} CacheHeader;

static CacheHeader header_for(ProgramKey key, const uint8_t *binary, size_t size)
{
    return (CacheHeader){"cleavek", FORMAT_VERSION, key, XXH3_64bits(binary, size)};
}

ProgramKey program_key(const Hardware *hardware, const char *source, const char *options)
{
    const char *const parts[] = {
        source,          options, hardware->name, hardware->version, hardware->platform_name,
        hardware->driver};
    XXH128_hash_t hashes[COUNT_OF(parts)];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        hashes[i] = XXH3_128bits(parts[i], strlen(parts[i]));
    }
    const XXH128_hash_t hash = XXH3_128bits(hashes, sizeof hashes);
    return (ProgramKey){{hash.high64, hash.low64}};
}

static bool path_in_cache(const char *name, char path[PATH_MAX])
{
    static const char *const places[][2] = {
        {"CLEAVE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/cleave"}, {"HOME", "/.cache/cleave"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *root = environment_text(places[i][0]);
        if (root) {
            return snprintf(path, PATH_MAX, "%s%s/%s", root, places[i][1], name) < PATH_MAX;
        }
    }
    return false;
}

static bool entry_path(ProgramKey key, char path[PATH_MAX])
{
    char name[KEY_DIGITS + sizeof SUFFIX];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 SUFFIX, key.words[0], key.words[1]);
    return path_in_cache(name, path);
}

bool cache_read(ProgramKey key, ByteArray *binary)
{
    char path[PATH_MAX];
    if (!entry_path(key, path) || !file_read(path, binary, NULL)) {
        return false;
    }
    if (binary->count > sizeof(CacheHeader)) {
        binary->count -= sizeof(CacheHeader);
        const CacheHeader expected =
            header_for(key, binary->items + sizeof(CacheHeader), binary->count);
        if (!memcmp(binary->items, &expected, sizeof expected)) {
            memmove(binary->items, binary->items + sizeof(CacheHeader), binary->count);
            utimensat(AT_FDCWD, path, NULL, 0);
            return true;
        }
    }
    ARRAY_FREE(binary);
    return false;
}

static void make_parents(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* The folder may hold the user's own files too. An entry's temporary file counts as ours. */
static bool is_entry(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           !strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX));
}

static void remove_unused(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder) {
        return;
    }
    const time_t oldest = time(NULL) - UNUSED_SECONDS;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        struct stat status;
        if (is_entry(entry->d_name) && !fstatat(dirfd(folder), entry->d_name, &status, 0) &&
            status.st_mtime < oldest) {
            unlinkat(dirfd(folder), entry->d_name, 0);
        }
    }
    closedir(folder);
}

void cache_write(ProgramKey key, const ByteArray *binary)
{
    char path[PATH_MAX];
    if (!binary->count || !entry_path(key, path)) {
        return;
    }
    make_parents(path);
    OutputFile output;
    if (output_open(&output, path, NULL)) {
        const CacheHeader header = header_for(key, binary->items, binary->count);
        fwrite(&header, sizeof header, 1, output.stream);
        fwrite(binary->items, 1, binary->count, output.stream);
        output_commit(&output, NULL);
        *strrchr(path, '/') = 0;
        remove_unused(path);
    }
}

bool cache_try_lock(ProcessLock *lock, const char *name)
{
    char path[PATH_MAX];
    if (!path_in_cache(name, path)) {
        return true;
    }
    make_parents(path);
    return process_try_lock(lock, path);
}
