/* The disk cache of built OpenCL programs. */
#include "device/opencl/cache.h"

#include "base/disk_cache.h"
#include "base/file.h"

#include <cleave/common.h>
#include <string.h>
#include <xxhash.h>

enum { FORMAT_VERSION = 1, UNUSED_DAYS = 60 };

#define SUFFIX ".clbin"
#define NOTE_SUFFIX ".built"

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

bool cache_read(ProgramKey key, ByteArray *binary)
{
    char path[PATH_BYTES];
    if (!disk_cache_entry(NULL, key.words, SUFFIX, path) || !file_read(path, binary, NULL)) {
        return false;
    }
    if (binary->count > sizeof(CacheHeader)) {
        binary->count -= sizeof(CacheHeader);
        const CacheHeader expected =
            header_for(key, binary->items + sizeof(CacheHeader), binary->count);
        if (!memcmp(binary->items, &expected, sizeof expected)) {
            memmove(binary->items, binary->items + sizeof(CacheHeader), binary->count);
            disk_cache_mark_used(path);
            return true;
        }
    }
    ARRAY_FREE(binary);
    return false;
}

void cache_write(ProgramKey key, const ByteArray *binary)
{
    char path[PATH_BYTES];
    if (!binary->count || !disk_cache_entry(NULL, key.words, SUFFIX, path)) {
        return;
    }
    disk_cache_make_folders(path);
    OutputFile output;
    if (output_open(&output, path, NULL)) {
        const CacheHeader header = header_for(key, binary->items, binary->count);
        fwrite(&header, sizeof header, 1, output.stream);
        fwrite(binary->items, 1, binary->count, output.stream);
        output_commit(&output, NULL);
        disk_cache_prune(NULL, SUFFIX, UNUSED_DAYS, UINT64_MAX);
    }
}

static bool note_path(const Hardware *hardware, char path[PATH_BYTES])
{
    return disk_cache_entry(NULL, program_key(hardware, cleave_version(), "").words, NOTE_SUFFIX,
                            path);
}

bool cache_has_programs(const Hardware *hardware)
{
    char path[PATH_BYTES];
    return note_path(hardware, path) && file_exists(path);
}

void cache_note_programs(const Hardware *hardware)
{
    char path[PATH_BYTES];
    if (note_path(hardware, path)) {
        file_write(path, "", 0, NULL);
        disk_cache_prune(NULL, NOTE_SUFFIX, UNUSED_DAYS, UINT64_MAX);
    }
}

bool cache_try_lock(ProcessLock *lock, const char *name)
{
    char path[PATH_BYTES];
    if (!disk_cache_path(name, path)) {
        return true;
    }
    disk_cache_make_folders(path);
    return process_try_lock(lock, path);
}
