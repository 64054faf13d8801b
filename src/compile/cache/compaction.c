/* Decides when compacting a paged array repays its cost, and moves its pieces. */
#include "compile/cache/compaction.h"

#include <string.h>

/* Even the smallest piece costs some time at every edit, so they must not pile up. */
enum { MIN_PIECE_BYTES = 1 << 16 };

/* Compaction is then paid for by a third as many bytes that have fallen out of use. */
bool compaction_starts_here(Compaction *compaction, uint64_t bytes, bool is_used)
{
    compaction->bytes += bytes;
    compaction->unused_bytes += is_used ? 0 : MAX(bytes, MIN_PIECE_BYTES);
    return !is_used && compaction->unused_bytes > MAX(compaction->spare, compaction->bytes / 4);
}

size_t extent_compact(Extent *extent, void *items, size_t *count, size_t size)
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
