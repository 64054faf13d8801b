/* Compaction of the paged arrays: when unused pieces are evicted, and how the rest move down. */
#ifndef CLEAVE_COMPILE_CACHE_COMPACTION_H
#define CLEAVE_COMPILE_CACHE_COMPACTION_H

#include "compiled/cache.h"

/* Decides which unused pieces of a list go. Start it with its `spare` bytes, and show it the pieces
 * from the last to the first. */
typedef struct Compaction {
    uint64_t spare;
    uint64_t bytes, unused_bytes;
} Compaction;

/* Whether it is worth moving all later pieces to be rid of the unused ones from here on. */
bool compaction_starts_here(Compaction *compaction, uint64_t bytes, bool is_used);

/* These take a CompiledScene and the name of one of its paged arrays. */
#define PAGED_MARK_DIRTY(compiled, name, first) \
    dirty_ranges_mark(&(compiled)->cache.dirty[ARRAY_NUMBER_##name], first)
#define PAGED_TRUNCATE(compiled, name, end) \
    ((compiled)->name.count = (end), PAGED_MARK_DIRTY(compiled, name, (compiled)->name.count))

/* After truncation, brings a run from beyond it to the array's end, and gives how far it has moved.
 */
#define PAGED_COMPACT(compiled, name, extent)                               \
    extent_compact(extent, (compiled)->name.items, &(compiled)->name.count, \
                   sizeof *(compiled)->name.items)

size_t extent_compact(Extent *extent, void *items, size_t *count, size_t size);

#endif
