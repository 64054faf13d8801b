/* Reads tiles from the disk cache. A file is opened for each, since a scene may have more textures
 * than a process may have files open, and another process may replace one at any time. */
#include "compile/texture/tile_file.h"

#include "base/disk_cache.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/hash.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { FORMAT_VERSION = 2, UNUSED_DAYS = 14, DEFAULT_FOLDER_GB = 32 };

#define SUFFIX ".tiles"

typedef struct TileFile {
    TileSource base;
    TextureRecipe recipe; /* Of no use once `memory` is set. */
    char *picture_path;
    uint8_t *picture_bytes; /* Of an embedded file. */
    bool has_mips;
    uint64_t key;
    char *path; /* NULL if it has no place in the cache. */
    TilingHeader header;
    _Atomic(uint8_t *) memory; /* The tiles, in place of the file. It is set at most once. */
    pthread_mutex_t repair;    /* Guards `was_repaired`, and the making of the tiles again. */
    bool was_repaired;
} TileFile;

static bool read_at(FILE *stream, uint64_t offset, void *bytes, size_t size)
{
    return fseeko(stream, (int64_t)offset, SEEK_SET) == 0 && fread(bytes, 1, size, stream) == size;
}

static bool read_stored(TileFile *file, uint32_t tile, void *texels)
{
    const uint64_t place = sizeof(TilingHeader) + (uint64_t)tile * sizeof(TileEntry);
    const uint8_t *memory = file->memory;
    TileEntry entry;
    if (memory) {
        memcpy(&entry, memory + place, sizeof entry);
        return tile_unpack(&entry, memory + entry.offset, file->key, tile, texels);
    }
    uint8_t stored[TILE_BYTES];
    FILE *stream = stream_open(file->path, OPEN_READ);
    if (!stream) {
        return false;
    }
    setvbuf(stream, NULL, _IONBF, 0);
    const bool ok = read_at(stream, place, &entry, sizeof entry) && entry.bytes <= sizeof stored &&
                    read_at(stream, entry.offset, stored, entry.bytes);
    fclose(stream);
    return ok && tile_unpack(&entry, stored, file->key, tile, texels);
}

static bool read_header(TileFile *file)
{
    FILE *stream = file->path ? stream_open(file->path, OPEN_READ) : NULL;
    if (!stream) {
        return false;
    }
    const bool ok = read_at(stream, 0, &file->header, sizeof file->header);
    fclose(stream);
    disk_cache_mark_used(file->path);
    return ok && tiling_header_is_whole(&file->header, file->key);
}

static bool make_tiles(TileFile *file, bool may_write, int threads, Error *error)
{
    ByteArray tiling = {0};
    if (!tiling_make(&file->recipe, file->has_mips, file->key, threads, &tiling, error)) {
        return false;
    }
    if (file->base.levels && memcmp(tiling.items, &file->header, sizeof file->header) != 0) {
        ARRAY_FREE(&tiling);
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s: it has changed during the render",
                    file->picture_path);
    }
    memcpy(&file->header, tiling.items, sizeof file->header);
    char path[PATH_BYTES];
    if (may_write) {
        snprintf(path, sizeof path, "%s", file->path);
        disk_cache_make_folders(path);
    }
    if (may_write && file_write(path, tiling.items, tiling.count, NULL)) {
        ARRAY_FREE(&tiling);
    }
    file->memory = tiling.items;
    return true;
}

/* A cache that loses the tiles a second time is not given them a third. */
static bool read_tile(TileSource *source, uint32_t tile, void *texels, Error *error)
{
    TileFile *file = (TileFile *)source;
    if (read_stored(file, tile, texels)) {
        return true;
    }
    pthread_mutex_lock(&file->repair);
    bool ok = true;
    while (ok && !read_stored(file, tile, texels)) {
        ok = file->memory ? FAIL_MEMORY(error) : make_tiles(file, !file->was_repaired, 1, error);
        file->was_repaired = true;
    }
    pthread_mutex_unlock(&file->repair);
    return ok;
}

static void destroy(TileSource *source)
{
    TileFile *file = (TileFile *)source;
    memory_free(file->memory);
    memory_free(file->path);
    memory_free(file->picture_path);
    memory_free(file->picture_bytes);
    memory_free(file);
}

static const char *chosen_folder(void)
{
    return environment_text("CLEAVE_TILE_CACHE_DIR");
}

/* The tiles may outlive the scene, so a repair needs its own copy of an embedded file. */
static bool copy_source(TileFile *file, Error *error)
{
    ImageSource *source = &file->recipe.source;
    source->name = file->picture_path = string_copy(source->name, error);
    if (source->name && source->bytes) {
        source->bytes = file->picture_bytes = memory_copy(source->bytes, source->size, 1, error);
        return source->bytes != NULL;
    }
    return source->name != NULL;
}

/* An embedded file's key is of its contents. Bare pixels are painted, or a movie's, and are seldom
 * seen twice. */
static bool choose_place(TileFile *file, Error *error)
{
    const TextureRecipe *recipe = &file->recipe;
    uint64_t name[] = {file->key, file->key};
    hash_text(&name[1], recipe->source.bytes ? "" : recipe->source.name);
    char path[PATH_BYTES];
    if (recipe->picture.pixels || !disk_cache_entry(chosen_folder(), name, SUFFIX, path)) {
        return true;
    }
    file->path = string_copy(path, error);
    return file->path != NULL;
}

TileSource *tile_file_open(const TextureRecipe *recipe, bool has_mips, uint64_t key, int threads,
                           TileFileInfo *info, Error *error)
{
    TileFile *file = NEW(TileFile, 1, error);
    if (!file) {
        return NULL;
    }
    const uint32_t form[] = {FORMAT_VERSION, has_mips};
    HASH_VALUE(&key, form);
    *file = (TileFile){.base = {read_tile, destroy, 0, false},
                       .recipe = *recipe,
                       .has_mips = has_mips,
                       .key = key,
                       .repair = PTHREAD_MUTEX_INITIALIZER};
    const bool is_named = copy_source(file, error) && choose_place(file, error);
    const bool is_cached = is_named && read_header(file);
    if (!is_named || (!is_cached && !make_tiles(file, file->path != NULL, threads, error))) {
        destroy(&file->base);
        return NULL;
    }
    file->base.levels = file->header.levels;
    *info = (TileFileInfo){file->header, !is_cached, file->path && file->memory};
    return &file->base;
}

bool tile_files_prune(const Log *log, Error *error)
{
    const char *text = environment_text("CLEAVE_TILE_CACHE_GB");
    char *end = NULL;
    const uint64_t asked = text ? strtoull(text, &end, 10) : 0;
    const bool is_valid = text && !*end && asked <= UINT32_MAX;
    const uint64_t gigabytes = is_valid ? asked : DEFAULT_FOLDER_GB;
    disk_cache_prune(chosen_folder(), SUFFIX, UNUSED_DAYS, gigabytes * 1000000000);
    return !text || is_valid ||
           log_warning(log, error, "CLEAVE_TILE_CACHE_GB is \"%s\", not a whole number; %d is used",
                       text, DEFAULT_FOLDER_GB);
}
