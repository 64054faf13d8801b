/* Keeps the revisions of an array's ranges as its tail is rewritten. */
#include "compiled/dirty_ranges.h"

#include <string.h>

static size_t range_start(const DirtyRanges *dirty, size_t range)
{
    return range ? dirty->ranges[range - 1].end : 0;
}

void dirty_ranges_mark(DirtyRanges *dirty, size_t first)
{
    while (dirty->count && range_start(dirty, dirty->count - 1) >= first) {
        dirty->count--;
    }
    if (range_start(dirty, dirty->count) > first) {
        dirty->ranges[dirty->count - 1].end = first;
    }
}

void dirty_ranges_commit(DirtyRanges *dirty, size_t count, uint64_t revision)
{
    if (count <= range_start(dirty, dirty->count)) {
        return;
    }
    if (dirty->count == MAX_DIRTY_RANGES) { /* The oldest joins the next, and only seems newer. */
        memmove(dirty->ranges, dirty->ranges + 1, --dirty->count * sizeof *dirty->ranges);
    }
    dirty->ranges[dirty->count].end = count;
    dirty->ranges[dirty->count++].revision = revision;
}

size_t dirty_ranges_clean_count(const DirtyRanges *dirty, uint64_t revision)
{
    size_t range = 0;
    while (range < dirty->count && dirty->ranges[range].revision <= revision) {
        range++;
    }
    return range_start(dirty, range);
}
