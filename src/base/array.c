/* The untyped functions behind the array macros. */
#include "base/array.h"

#include <string.h>

/* The pointer is copied as bytes because its real type varies from array to array. */
static char *bytes_of(const void *items)
{
    char *bytes = NULL;
    memcpy(&bytes, items, sizeof bytes);
    return bytes;
}

bool array_reserve(void *items, const size_t *count, size_t *capacity, size_t size, size_t added,
                   Error *error)
{
    if (added <= *capacity - *count) {
        return true;
    }
    if (added > SIZE_MAX - *count) {
        return FAIL_MEMORY(error);
    }
    const size_t wanted = MAX(*count + added, *capacity + *capacity / 2 + 4);
    char *bytes = memory_resize(bytes_of(items), wanted, size, error);
    if (!bytes) {
        return false;
    }
    memcpy(items, &bytes, sizeof bytes);
    *capacity = wanted;
    return true;
}

bool array_resize(void *items, size_t *count, size_t *capacity, size_t size, size_t new_count,
                  Error *error)
{
    if (new_count > *count) {
        if (!array_reserve(items, count, capacity, size, new_count - *count, error)) {
            return false;
        }
        memset(bytes_of(items) + *count * size, 0, (new_count - *count) * size);
    }
    *count = new_count;
    return true;
}

bool array_append(void *items, size_t *count, size_t *capacity, size_t size, const void *source,
                  size_t added, Error *error)
{
    if (!array_reserve(items, count, capacity, size, added, error)) {
        return false;
    }
    if (added) {
        memcpy(bytes_of(items) + *count * size, source, added * size);
        *count += added;
    }
    return true;
}
