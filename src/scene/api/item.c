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

static bool parse_kind(const char *text, ItemKind *kind, Error *error)
{
    static const ItemKind kinds[] = {PRIM_SHADER, PRIM_GEOMETRY, PRIM_OBJECT, PRIM_LIGHT};
    static const Field choice = {"kind", FIELD_ENUM, "shader|geometry|object|light", 0, false};
    int32_t chosen = 0;
    const bool is_known = field_parse(&choice, &chosen, text, error);
    *kind = kinds[is_known ? chosen : 0];
    return is_known;
}

const char *cleave_name_at(const cleave_scene *scene, const char *kind, size_t index)
{
    ItemKind wanted = PRIM_SHADER;
    if (!scene || !kind || !parse_kind(kind, &wanted, NULL) ||
        index >= count_of_kind(scene, wanted)) {
        return NULL;
    }
    const char *name = name_of(scene, wanted, index);
    return name ? name : "";
}

cleave_item cleave_find(const cleave_scene *scene, const char *kind, const char *name,
                        cleave_error *error)
{
    ItemKind wanted = PRIM_SHADER;
    if (!scene || !kind || !name) {
        return MISUSE(error, "the scene, the kind or the name is NULL");
    }
    if (!parse_kind(kind, &wanted, error)) {
        return 0;
    }
    for (size_t i = 0; i < count_of_kind(scene, wanted); i++) {
        const char *known = name_of(scene, wanted, i);
        if (known && strcmp(known, name) == 0) {
            return item_pack(wanted, i, 0);
        }
    }
    return MISUSE(error, "the scene has no %s named \"%s\"", kind, name);
}
