/* The dirty ranges of a large array: at which revision each part was written, so that a device
 * copies only what is new. Such an array changes from some place to its end, so its ranges get
 * newer towards the end. */
#ifndef CLEAVE_COMPILED_DIRTY_RANGES_H
#define CLEAVE_COMPILED_DIRTY_RANGES_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_DIRTY_RANGES = 4 };

/* Items past the last range count as newer than any revision. */
typedef struct DirtyRanges {
    struct {
        size_t end;
        uint64_t revision; /* The items before `end` have not changed since. */
    } ranges[MAX_DIRTY_RANGES];
    size_t count;
} DirtyRanges;

/* The items from `first` on are about to change. */
void dirty_ranges_mark(DirtyRanges *dirty, size_t first);

/* Gives this revision to what is dirty among the first `count` items. Revisions must increase. */
void dirty_ranges_commit(DirtyRanges *dirty, size_t count, uint64_t revision);

/* How many items, from the first, are as they were at that revision. */
size_t dirty_ranges_clean_count(const DirtyRanges *dirty, uint64_t revision);

#endif
