/* Growable typed arrays. A zeroed array is empty. The macros take a pointer to the array, and
 * those that grow it return false when memory runs out, leaving it as it was. */
#ifndef CLEAVE_BASE_ARRAY_H
#define CLEAVE_BASE_ARRAY_H

#include "base/memory.h"

#define ARRAY(type)      \
    struct {             \
        type *items;     \
        size_t count;    \
        size_t capacity; \
    }

typedef ARRAY(float) FloatArray;
typedef ARRAY(uint32_t) UintArray;
typedef ARRAY(uint8_t) ByteArray;

#define ARRAY_PARTS(array) \
    (void *)&(array)->items, &(array)->count, &(array)->capacity, sizeof *(array)->items

/* Sets the count. New items are zeroed. */
#define ARRAY_RESIZE(array, new_count, error) array_resize(ARRAY_PARTS(array), new_count, error)

/* Appends items that the caller must fill. Their pages are first touched by whoever does. */
#define ARRAY_EXTEND(array, added, error) \
    (array_reserve(ARRAY_PARTS(array), added, error) && ((array)->count += (added), true))

/* Appends copies of `added` items. */
#define ARRAY_APPEND(array, source, added, error) \
    array_append(ARRAY_PARTS(array), source, added, error)

#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])

/* Appends one item by value. `item` must not refer to the array itself. */
#define ARRAY_PUSH(array, item, error)                                                      \
    (((array)->count < (array)->capacity || array_reserve(ARRAY_PARTS(array), 1, error)) && \
     ((array)->items[(array)->count++] = (item), true))

#define ARRAY_FREE(array) \
    (memory_free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* `items` points at the array's pointer. Use the macros. */
bool array_reserve(void *items, const size_t *count, size_t *capacity, size_t size, size_t added,
                   Error *error);
bool array_resize(void *items, size_t *count, size_t *capacity, size_t size, size_t new_count,
                  Error *error);
bool array_append(void *items, size_t *count, size_t *capacity, size_t size, const void *source,
                  size_t added, Error *error);

#endif
