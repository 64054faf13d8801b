#include "compile/compiled.h"

enum { MOST_INLINED_PARTS = 56 };

/* Each of these is code in every copy of the functions that have many callers. */
bool requirements_are_large(const Requirements *needs)
{
    int parts = __builtin_popcountl(needs->features);
    for (size_t i = 0; i < NODE_TYPE_WORDS; i++) {
        parts += __builtin_popcountl(needs->node_types[i]);
    }
    return parts > MOST_INLINED_PARTS;
}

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
