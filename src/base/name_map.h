/* A hash table from text to numbers. A zeroed map is empty. */
#ifndef CLEAVE_BASE_NAME_MAP_H
#define CLEAVE_BASE_NAME_MAP_H

#include "base/memory.h"

typedef struct NameEntry {
    char *name; /* NULL in a free slot. */
    size_t value;
} NameEntry;

typedef struct NameMap {
    NameEntry *slots;
    size_t slot_count; /* Zero or a power of two. */
    size_t used;
} NameMap;

/* `value` may be NULL. */
bool name_map_find(const NameMap *map, const char *name, size_t *value);

/* Copies the name, or replaces its value. */
bool name_map_set(NameMap *map, const char *name, size_t value, Error *error);

void name_map_release(NameMap *map);

#endif
