/* Makes an image's mip levels, and cuts each into compressed tiles. */
#include "compile/texture/tiling.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "compile/texture/resample.h"
#include "kernel/data/texture_tiles.h"

#include <libdeflate.h>
#include <stdatomic.h>
#include <string.h>

enum { TILES_PER_TASK = 32, COMPRESSION_LEVEL = 1 };

/* Bare pixels are cut anew for every render, so small ones are not worth compressing. */
enum { MAX_PLAIN_BYTES = 16 << 20 };

typedef struct TilingJob {
    const TextureRecipe *recipe;
    TexelImage level;
    uint32_t first_tile; /* Of this level. */
    uint64_t key;
    bool compresses;
    uint8_t *tiling;
    _Atomic uint64_t end; /* Tiles are stored in whichever order they get done. */
} TilingJob;

static uint64_t checksum(uint64_t key, uint64_t part, const void *bytes, size_t size)
{
    HASH_VALUE(&key, part);
    hash_bytes(&key, bytes, size);
    return key;
}

static uint64_t header_checksum(const TilingHeader *header, uint64_t key)
{
    return checksum(key, UINT64_MAX, header, offsetof(TilingHeader, checksum));
}

bool tiling_header_is_whole(const TilingHeader *header, uint64_t key)
{
    return header->checksum == header_checksum(header, key);
}

bool tile_unpack(const TileEntry *entry, const uint8_t *stored, uint64_t key, uint32_t tile,
                 void *texels)
{
    if (entry->checksum != checksum(key, tile, stored, entry->bytes)) {
        return false;
    }
    if (entry->bytes == TILE_BYTES) {
        memcpy(texels, stored, TILE_BYTES);
        return true;
    }
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    const bool ok =
        decompressor && libdeflate_deflate_decompress(decompressor, stored, entry->bytes, texels,
                                                      TILE_BYTES, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(decompressor);
    return ok;
}

static void cut_tile(const TexelImage *level, uint32_t tile, uint8_t *texels)
{
    const uint32_t format = level->format, across = tiles_across(level->width, format);
    const size_t left = (size_t)(tile % across) * tile_width(format);
    const size_t bottom = (size_t)(tile / across) * tile_height(format);
    const size_t width = MIN(tile_width(format), level->width - left);
    const size_t height = MIN(tile_height(format), level->height - bottom);
    const size_t size = (size_t)1 << texel_shift(format);
    memset(texels, 0, TILE_BYTES);
    for (size_t i = 0; i <= height; i++) {
        const size_t y = (bottom + i) % level->height;
        uint8_t *row = texels + i * (tile_width(format) + 1) * size;
        memcpy(row, texel_at(level, left, y), width * size);
        memcpy(row + width * size, texel_at(level, (left + width) % level->width, y), size);
    }
}

static bool store_tiles(void *context, size_t begin, size_t end, Error *error)
{
    TilingJob *job = context;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (!compressor) {
        return FAIL_MEMORY(error);
    }
    TileEntry *entries = (TileEntry *)(job->tiling + sizeof(TilingHeader));
    for (size_t i = begin; i < end; i++) {
        uint8_t texels[TILE_BYTES], packed[TILE_BYTES - 1];
        cut_tile(&job->level, (uint32_t)i, texels);
        const size_t packed_bytes =
            job->compresses ? libdeflate_deflate_compress(compressor, texels, sizeof texels, packed,
                                                          sizeof packed)
                            : 0;
        const uint8_t *stored = packed_bytes ? packed : texels;
        const size_t bytes = packed_bytes ? packed_bytes : TILE_BYTES, tile = job->first_tile + i;
        entries[tile] = (TileEntry){atomic_fetch_add(&job->end, bytes), bytes,
                                    checksum(job->key, tile, stored, bytes)};
        memcpy(job->tiling + entries[tile].offset, stored, bytes);
    }
    libdeflate_free_compressor(compressor);
    return true;
}

/* Replaces a level with the next, which averages light. */
static bool halve(TexelImage *level, const TextureRecipe *recipe, int threads, Error *error)
{
    TexelImage next = {mip_size(level->width, 1), mip_size(level->height, 1), level->format, NULL};
    next.texels = memory_resize(NULL, texel_image_bytes(&next), 1, error);
    const Resampling resampling = {level,
                                   &next,
                                   (double)level->width / next.width,
                                   (double)level->height / next.height,
                                   level->format & TEXTURE_SRGB,
                                   grey_curve_exists(&recipe->curve) ? &recipe->curve : NULL,
                                   recipe_is_associated(recipe)};
    const bool ok = next.texels && texels_resample(&resampling, threads, error);
    memory_free(level->texels);
    *level = next;
    return ok;
}

static bool store_levels(TilingJob *job, bool has_mips, int threads, ByteArray *tiling,
                         Error *error)
{
    TexelImage *level = &job->level;
    TilingHeader header = {
        texel_image_digest(level), level->width, level->height, level->format, 0, 0};
    uint64_t total = 0;
    for (uint32_t count = 0; !header.levels || (has_mips && count > 1); header.levels++) {
        count = tile_count(mip_size(level->width, header.levels),
                           mip_size(level->height, header.levels), level->format);
        total += count;
    }
    header.checksum = header_checksum(&header, job->key);
    job->end = sizeof header + total * sizeof(TileEntry);
    bool ok = ARRAY_EXTEND(tiling, job->end + total * TILE_BYTES, error);
    job->tiling = tiling->items;
    for (uint32_t i = 0; ok && i < header.levels; i++) {
        ok = !i || halve(level, job->recipe, threads, error);
        const uint32_t count = tile_count(level->width, level->height, level->format);
        ok = ok && parallel_for(threads, count, TILES_PER_TASK, store_tiles, job, error);
        job->first_tile += count;
    }
    if (ok) {
        memcpy(tiling->items, &header, sizeof header);
        tiling->count = job->end;
    }
    return ok;
}

bool tiling_make(const TextureRecipe *recipe, bool has_mips, uint64_t key, int threads,
                 ByteArray *tiling, Error *error)
{
    TilingJob job = {.recipe = recipe, .level = recipe_form(recipe), .key = key};
    job.compresses = !recipe->picture.pixels || texel_image_bytes(&job.level) > MAX_PLAIN_BYTES;
    job.level.texels = memory_resize(NULL, texel_image_bytes(&job.level), 1, error);
    const bool ok = job.level.texels && recipe_pack(recipe, &job.level, threads, error) &&
                    store_levels(&job, has_mips, threads, tiling, error);
    memory_free(job.level.texels);
    if (!ok) {
        ARRAY_FREE(tiling);
    }
    return ok;
}
