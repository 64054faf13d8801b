#include "compile/compiled.h"

uint32_t compiled_shader_item_flags(const CompiledScene *compiled, uint32_t shader)
{
    const uint flags = compiled->shaders.items[shader].flags;
    const bool passes = shader_is_see_through(flags) || (flags & SHADER_TRANSPARENT);
    return shader << ITEM_SHADER_SHIFT | (shader_is_see_through(flags) ? ITEM_SEE_THROUGH : 0) |
           (passes || (flags & SHADER_EMITS) ? ITEM_GLOWS_OR_PASSES : 0);
}

#define FREE_ARRAY(type, name) ARRAY_FREE(&compiled->name);

void compiled_release(CompiledScene *compiled)
{
    SCENE_ARRAYS(FREE_ARRAY, FREE_ARRAY)
    ARRAY_FREE(&compiled->shapes);
    ARRAY_FREE(&compiled->shape_of_object);
    *compiled = (CompiledScene){0};
}
