/* Packing and checking the public API's handles, and finding an item by its name. */
#include "scene/api/item.h"

#include <string.h>

enum { KIND_BITS = 4, INDEX_BITS = 32 };

cleave_item item_pack(ItemKind kind, size_t index, size_t node)
{
    return ((uint64_t)node << INDEX_BITS | index) << KIND_BITS | kind;
}

static size_t count_of_kind(const Scene *scene, ItemKind kind)
{
    switch (kind) {
    case PRIM_SHADER:
    case PRIM_NODE:
        return scene->shaders.count;
    case PRIM_GEOMETRY:
        return scene->geometries.count;
    case PRIM_OBJECT:
        return scene->objects.count;
    case PRIM_LIGHT:
        return scene->lights.count;
    default:
        return kind >= PRIM_INTEGRATOR && kind <= PRIM_WORLD;
    }
}

bool item_unpack(const Scene *scene, cleave_item handle, unsigned kinds, const char *wanted,
                 ItemRef *item, Error *error)
{
    *item = (ItemRef){(ItemKind)(handle & ((1U << KIND_BITS) - 1)), (uint32_t)(handle >> KIND_BITS),
                      handle >> (KIND_BITS + INDEX_BITS)};
    if (!scene || !(kinds & KIND(item->kind)) || item->index >= count_of_kind(scene, item->kind) ||
        item->node >=
            (item->kind == PRIM_NODE ? scene->shaders.items[item->index].graph.nodes.count : 1)) {
        return MISUSE(error, "the item is not %s of this scene", wanted);
    }
    item->index = item->kind == PRIM_WORLD ? SHADER_DEFAULT_BACKGROUND : item->index;
    return true;
}

static const char *name_of(const Scene *scene, ItemKind kind, size_t index)
{
    return kind == PRIM_SHADER     ? scene->shaders.items[index].name
           : kind == PRIM_GEOMETRY ? scene->geometries.items[index].name
           : kind == PRIM_OBJECT   ? scene->objects.items[index].name
                                   : scene->lights.items[index].name;
}

cleave_item cleave_find(const cleave_scene *scene, const char *kind, const char *name,
                        cleave_error *error)
{
    static const ItemKind kinds[] = {PRIM_SHADER, PRIM_GEOMETRY, PRIM_OBJECT, PRIM_LIGHT};
    static const Field choice = {"kind", FIELD_ENUM, "shader|geometry|object|light", 0, false};
    int32_t chosen = 0;
    if (!scene || !kind || !name) {
        return MISUSE(error, "the scene, the kind or the name is NULL");
    }
    if (!field_parse(&choice, &chosen, kind, error)) {
        return 0;
    }
    for (size_t i = 0; i < count_of_kind(scene, kinds[chosen]); i++) {
        const char *known = name_of(scene, kinds[chosen], i);
        if (known && strcmp(known, name) == 0) {
            return item_pack(kinds[chosen], i, 0);
        }
    }
    return MISUSE(error, "the scene has no %s named \"%s\"", kind, name);
}
