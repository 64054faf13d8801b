#include "compile/compiled.h"

#include <stdatomic.h>

uint32_t compiled_shader_item_flags(const CompiledScene *compiled, uint32_t shader)
{
    const uint flags = compiled->shaders.items[shader].flags;
    const bool passes = shader_is_see_through(flags) || (flags & SHADER_TRANSPARENT);
    return shader << ITEM_SHADER_SHIFT | (shader_is_see_through(flags) ? ITEM_SEE_THROUGH : 0) |
           (passes || (flags & SHADER_EMITS) ? ITEM_GLOWS_OR_PASSES : 0);
}

#define FREE_ARRAY(type, name) ARRAY_FREE(&compiled->name);
#define KEEP_ARRAY(type, name) next.name = compiled->name;
#define SEAL_ARRAY(type, name) \
    ages_seal(&kept->ages[ARRAY_NUMBER_##name], compiled->name.count, kept->moment);
#define SKIP_ARRAY(type, name)

void compiled_restart(CompiledScene *compiled)
{
    CompiledScene next = {.shapes = compiled->shapes, .kept = compiled->kept};
    SCENE_ARRAYS(FREE_ARRAY, KEEP_ARRAY)
    ARRAY_FREE(&compiled->shape_of_object);
    *compiled = next;
}

void compiled_seal(CompiledScene *compiled)
{
    static atomic_uint_least64_t lineages;
    Kept *kept = &compiled->kept;
    kept->lineage = kept->lineage ? kept->lineage : ++lineages;
    kept->moment++;
    SCENE_ARRAYS(SKIP_ARRAY, SEAL_ARRAY)
}

void shape_release(Shape *shape)
{
    ARRAY_FREE(&shape->shaders);
    ARRAY_FREE(&shape->entries);
}

void compiled_release(CompiledScene *compiled)
{
    Kept *kept = &compiled->kept;
    for (size_t i = 0; i < compiled->shapes.count; i++) {
        shape_release(&compiled->shapes.items[i]);
    }
    SCENE_ARRAYS(FREE_ARRAY, FREE_ARRAY)
    ARRAY_FREE(&compiled->shapes);
    ARRAY_FREE(&compiled->shape_of_object);
    ARRAY_FREE(&kept->geometries.of);
    ARRAY_FREE(&kept->images.of);
    ARRAY_FREE(&kept->pictures);
    ARRAY_FREE(&kept->shader_flags);
    ARRAY_FREE(&kept->world_radiance);
    *compiled = (CompiledScene){0};
}
