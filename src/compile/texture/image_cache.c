/* Matches textures to the images that are cached, and evicts those that are unused. */
#include "compile/texture/image_cache.h"

#include "base/filesystem.h"
#include "compile/cache/compaction.h"

/* A file is taken to be the same while its size and times are. The number of its device is left
 * out, since that differs among the machines that share a cache. */
uint64_t image_cache_key(const Scene *scene, const CompileCache *cache, const TextureSlot *texture)
{
    const EmbeddedImage *embedded = embedded_image(scene, texture->path);
    FileStatus file;
    uint64_t key = 0;
    if (embedded) {
        key = cache->image_digests.hashes.items[embedded - scene->images.items];
    } else if (file_status(texture->path, &file)) {
        const uint64_t marks[] = {file.inode, file.size, (uint64_t)file.modified,
                                  (uint64_t)file.changed};
        HASH_VALUE(&key, marks);
    } else {
        return 0;
    }
    const int reading[] = {(int)texture->color_space, texture->alpha_type,
                           scene->integrator.texture_limit};
    HASH_VALUE(&key, texture->size_scale);
    HASH_VALUE(&key, texture->curve_digest);
    HASH_VALUE(&key, reading);
    return key;
}

static void match(TextureSet *set, CompileCache *cache)
{
    for (size_t i = 0; i < cache->images.count; i++) {
        cache->images.items[i].is_used = false;
    }
    for (size_t i = 0; i < set->textures.count; i++) {
        TextureSlot *texture = &set->textures.items[i];
        texture->image = NONE;
        for (uint32_t k = 0; texture->key && k < cache->images.count; k++) {
            const CachedImage *image = &cache->images.items[k];
            if (image->key == texture->key && (image->tiles != NULL) == texture->is_paged &&
                (!image->tiles || image->has_mips == set->has_mips)) {
                cache->images.items[k].is_used = true;
                texture->image = k;
                break;
            }
        }
    }
}

static void compact_images(CompiledScene *compiled, uint64_t spare)
{
    CachedImage *images = compiled->cache.images.items;
    const size_t count = compiled->cache.images.count;
    Compaction compaction = {.spare = spare};
    size_t retained = count;
    for (size_t i = count; i--;) {
        if (!images[i].is_used) {
            cached_image_release(&images[i]);
        }
        const uint64_t bytes = images[i].texels.count * sizeof *compiled->texels.items;
        const bool is_last_placeholder = !images[i].key && retained == i + 1;
        if (is_last_placeholder || compaction_starts_here(&compaction, bytes, images[i].is_used)) {
            retained = i;
        }
    }
    PAGED_TRUNCATE(compiled, texels, retained ? extent_end(images[retained - 1].texels) : 0);
    for (size_t i = retained; i < count; i++) {
        if (images[i].is_used) {
            PAGED_COMPACT(compiled, texels, &images[i].texels);
            images[retained++] = images[i];
        }
    }
    compiled->cache.images.count = retained;
}

void image_cache_find(TextureSet *set, const CompileOptions *options, CompiledScene *compiled)
{
    CompileCache *cache = &compiled->cache;
    match(set, cache);
    compact_images(compiled, cache_spare_bytes(options));
    match(set, cache);
}
