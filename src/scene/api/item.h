/* The public API's handles. Each packs a kind, an index and, for a node, the node's index. */
#ifndef CLEAVE_SCENE_API_ITEM_H
#define CLEAVE_SCENE_API_ITEM_H

#include <cleave/edit.h>

#include "scene/scene.h"

#define MISUSE(error, ...) FAIL(error, CLEAVE_ERROR_ARGUMENT, __VA_ARGS__)

typedef enum ItemKind {
    PRIM_INTEGRATOR = CLEAVE_INTEGRATOR,
    PRIM_FILM = CLEAVE_FILM,
    PRIM_CAMERA = CLEAVE_CAMERA,
    PRIM_WORLD = CLEAVE_WORLD,
    PRIM_SHADER,
    PRIM_NODE,
    PRIM_GEOMETRY,
    PRIM_OBJECT,
    PRIM_LIGHT
} ItemKind;

typedef struct ItemRef {
    ItemKind kind;
    size_t index; /* For the world and for a node, that of the shader. */
    size_t node;  /* For the world and for a shader, the output node. */
} ItemRef;

#define KIND(kind) (1U << (kind))
#define ANY_SHADER (KIND(PRIM_SHADER) | KIND(PRIM_WORLD))

cleave_item item_pack(ItemKind kind, size_t index, size_t node);

/* Refuses a handle that is not in the scene or not of one of `kinds`; `wanted` names those. */
bool item_unpack(const Scene *scene, cleave_item handle, unsigned kinds, const char *wanted,
                 ItemRef *item, Error *error);

#endif
