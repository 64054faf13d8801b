/* The disk cache of built OpenCL programs. */
#include "device/opencl/cache.h"

#include "base/file.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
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

static bool path_in_cache(const char *name, char path[PATH_BYTES])
{
    const char *chosen = environment_text("CLEAVE_CACHE_DIR");
    char usual[PATH_BYTES];
    return (chosen || user_cache_folder(usual)) &&
           snprintf(path, PATH_BYTES, "%s/%s", chosen ? chosen : usual, name) < PATH_BYTES;
}

static bool entry_path(ProgramKey key, char path[PATH_BYTES])
{
    char name[KEY_DIGITS + sizeof SUFFIX];
    snprintf(name, sizeof name, "%016" PRIx64 "%016" PRIx64 SUFFIX, key.words[0], key.words[1]);
    return path_in_cache(name, path);
}

bool cache_read(ProgramKey key, ByteArray *binary)
{
    char path[PATH_BYTES];
    if (!entry_path(key, path) || !file_read(path, binary, NULL)) {
        return false;
    }
    if (binary->count > sizeof(CacheHeader)) {
        binary->count -= sizeof(CacheHeader);
        const CacheHeader expected =
            header_for(key, binary->items + sizeof(CacheHeader), binary->count);
        if (!memcmp(binary->items, &expected, sizeof expected)) {
            memmove(binary->items, binary->items + sizeof(CacheHeader), binary->count);
            file_set_modified(path, time(NULL));
            return true;
        }
    }
    ARRAY_FREE(binary);
    return false;
}

static void make_parents(char *path)
{
    for (char *end = strpbrk(path + 1, PATH_SEPARATORS); end;
         end = strpbrk(end + 1, PATH_SEPARATORS)) {
        const char separator = *end;
        *end = 0;
        folder_create(path);
        *end = separator;
    }
}

/* The folder may hold the user's own files too. An entry's temporary file counts as ours. */
static bool is_entry(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           !strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX));
}

static void remove_if_unused(void *context, const char *name, const char *path)
{
    (void)context;
    FileStatus status;
    if (is_entry(name) && file_status(path, &status) &&
        status.modified / 1000000000 < time(NULL) - UNUSED_SECONDS) {
        file_remove(path);
    }
}

void cache_write(ProgramKey key, const ByteArray *binary)
{
    char path[PATH_BYTES];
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
        folder_visit(path, remove_if_unused, NULL);
    }
}

bool cache_try_lock(ProcessLock *lock, const char *name)
{
    char path[PATH_BYTES];
    if (!path_in_cache(name, path)) {
        return true;
    }
    make_parents(path);
    return process_try_lock(lock, path);
}
