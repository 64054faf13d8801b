/* The name map, as a hash table with open addressing and linear probing. */
#include "base/name_map.h"

#include <string.h>

/* The slot that holds the name, or the free one where it belongs. The hash is FNV-1a. */
static NameEntry *slot_of(const NameMap *map, const char *name)
{
    uint64_t hash = 14695981039346656037U;
    for (const char *at = name; *at; at++) {
        hash = (hash ^ (uint8_t)*at) * 1099511628211U;
    }
    for (size_t i = (size_t)(hash ^ hash >> 32);; i++) {
        NameEntry *slot = &map->slots[i & (map->slot_count - 1)];
        if (!slot->name || strcmp(slot->name, name) == 0) {
            return slot;
        }
    }
}

bool name_map_find(const NameMap *map, const char *name, size_t *value)
{
    const NameEntry *slot = map->used ? slot_of(map, name) : NULL;
    if (!slot || !slot->name) {
        return false;
    }
    if (value) {
        *value = slot->value;
    }
    return true;
}

static bool grow(NameMap *map, Error *error)
{
    NameMap grown = {.slot_count = MAX(map->slot_count * 2, 16), .used = map->used};
    grown.slots = NEW(NameEntry, grown.slot_count, error);
    if (!grown.slots) {
        return false;
    }
    for (size_t i = 0; i < map->slot_count; i++) {
        if (map->slots[i].name) {
            *slot_of(&grown, map->slots[i].name) = map->slots[i];
        }
    }
    memory_free(map->slots);
    *map = grown;
    return true;
}

bool name_map_set(NameMap *map, const char *name, size_t value, Error *error)
{
    if (map->used * 2 >= map->slot_count && !grow(map, error)) {
        return false;
    }
    NameEntry *slot = slot_of(map, name);
    if (!slot->name) {
        slot->name = string_copy(name, error);
        if (!slot->name) {
            return false;
        }
        map->used++;
    }
    slot->value = value;
    return true;
}

void name_map_release(NameMap *map)
{
    for (size_t i = 0; i < map->slot_count; i++) {
        memory_free(map->slots[i].name);
    }
    memory_free(map->slots);
    *map = (NameMap){0};
}
