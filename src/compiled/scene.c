/* Restarts, commits and releases a compiled scene. */
#include "compiled/scene.h"

#include <stdatomic.h>

uint32_t compiled_shader_prim_flags(const CompiledScene *compiled, uint32_t shader)
{
    const uint flags = compiled->shaders.items[shader].flags;
    const bool is_transparent =
        shader_has_transparent_shadow(flags) || (flags & SHADER_TRANSPARENT);
    return shader << PRIM_SHADER_SHIFT |
           (shader_has_transparent_shadow(flags) ? PRIM_TRANSPARENT_SHADOW : 0) |
           (is_transparent || (flags & SHADER_EMITS) ? PRIM_EMISSIVE_OR_TRANSPARENT : 0);
}

#define FREE_ARRAY(type, name) ARRAY_FREE(&compiled->name);
#define KEEP_ARRAY(type, name) next.name = compiled->name;
#define COMMIT_ARRAY(type, name) \
    dirty_ranges_commit(&cache->dirty[ARRAY_NUMBER_##name], compiled->name.count, cache->revision);

void compiled_restart(CompiledScene *compiled)
{
    CompiledScene next = {.shapes = compiled->shapes, .cache = compiled->cache};
    CACHED_ARRAYS(KEEP_ARRAY)
    FRESH_ARRAYS(FREE_ARRAY, FREE_ARRAY)
    ARRAY_FREE(&compiled->paged.images);
    ARRAY_FREE(&compiled->shape_of_object);
    *compiled = next;
}

void compiled_commit(CompiledScene *compiled)
{
    static atomic_uint_least64_t last_cache_id;
    CompileCache *cache = &compiled->cache;
    cache->cache_id = cache->cache_id ? cache->cache_id : ++last_cache_id;
    cache->revision++;
    CACHED_ARRAYS(COMMIT_ARRAY)
}

void cached_image_release(CachedImage *image)
{
    if (image->tiles) {
        image->tiles->destroy(image->tiles);
        *image = (CachedImage){.texels = image->texels};
    }
}

void shape_release(Shape *shape)
{
    ARRAY_FREE(&shape->shaders);
    ARRAY_FREE(&shape->entries);
}

void compiled_release(CompiledScene *compiled)
{
    CompileCache *cache = &compiled->cache;
    for (size_t i = 0; i < compiled->shapes.count; i++) {
        shape_release(&compiled->shapes.items[i]);
    }
    for (size_t i = 0; i < cache->images.count; i++) {
        cached_image_release(&cache->images.items[i]);
    }
    SCENE_ARRAYS(FREE_ARRAY, FREE_ARRAY)
    ARRAY_FREE(&compiled->paged.images);
    ARRAY_FREE(&compiled->shapes);
    ARRAY_FREE(&compiled->shape_of_object);
    ARRAY_FREE(&cache->geometry_digests.hashes);
    ARRAY_FREE(&cache->image_digests.hashes);
    ARRAY_FREE(&cache->images);
    for (size_t i = 0; i < cache->grids.count; i++) {
        ARRAY_FREE(&cache->grids.items[i].ranges);
    }
    ARRAY_FREE(&cache->grids);
    ARRAY_FREE(&cache->shader_flags);
    ARRAY_FREE(&cache->world_radiance);
    *compiled = (CompiledScene){0};
}
