/* The public API's handles. Each packs a kind, an index and, for a node, the node's index. */
#ifndef CLEAVE_SCENE_API_ITEM_H
#define CLEAVE_SCENE_API_ITEM_H

#include <cleave/edit.h>

#include "scene/scene.h"

#define MISUSE(error, ...) FAIL(error, CLEAVE_ERROR_ARGUMENT, __VA_ARGS__)

typedef enum ItemKind {
    ITEM_INTEGRATOR = CLEAVE_INTEGRATOR,
    ITEM_FILM = CLEAVE_FILM,
    ITEM_CAMERA = CLEAVE_CAMERA,
    ITEM_WORLD = CLEAVE_WORLD,
    ITEM_SHADER,
    ITEM_NODE,
    ITEM_GEOMETRY,
    ITEM_OBJECT,
    ITEM_LIGHT
} ItemKind;

typedef struct Item {
    ItemKind kind;
    size_t index; /* For the world and for a node, that of the shader. */
    size_t node;  /* For the world and for a shader, the output node. */
} Item;

#define KIND(kind) (1U << (kind))
#define ANY_SHADER (KIND(ITEM_SHADER) | KIND(ITEM_WORLD))

cleave_item item_pack(ItemKind kind, size_t index, size_t node);

/* Refuses a handle that is not in the scene or not of one of `kinds`; `wanted` names those. */
bool item_unpack(const Scene *scene, cleave_item handle, unsigned kinds, const char *wanted,
                 Item *item, Error *error);

#endif
