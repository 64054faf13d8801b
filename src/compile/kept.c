#include "compile/kept.h"

#include <string.h>

/* Even the smallest piece costs some time at every edit, so they must not pile up. */
enum { LEAST_BYTES = 1 << 16 };

/* Sliding is then paid for by a third as many bytes that have fallen out of use. */
bool tidying_starts_here(Tidying *tidying, uint64_t bytes, bool is_used)
{
    tidying->bytes += bytes;
    tidying->unused_bytes += is_used ? 0 : MAX(bytes, LEAST_BYTES);
    return !is_used && tidying->unused_bytes > MAX(tidying->spare, tidying->bytes / 4);
}

size_t extent_slide(Extent *extent, void *items, size_t *count, size_t size)
{
    const size_t shift = extent->first - *count;
    if (extent->count) {
        memmove((char *)items + *count * size, (char *)items + extent->first * size,
                extent->count * size);
    }
    extent->first = *count;
    *count += extent->count;
    return shift;
}
