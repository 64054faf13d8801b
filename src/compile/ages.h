/* When each part of a large array was written, so that a device can copy only what is new.
 * Such an array changes from some place to its end, so its parts get younger towards the end. */
#ifndef CLEAVE_COMPILE_AGES_H
#define CLEAVE_COMPILE_AGES_H

#include <stddef.h>
#include <stdint.h>

enum { AGE_LAYERS = 4 };

/* Items past the last layer count as newer than any moment. */
typedef struct Ages {
    struct {
        size_t end;
        uint64_t moment; /* The items before `end` have not changed since. */
    } layers[AGE_LAYERS];
    size_t count;
} Ages;

/* The items from `first` on are about to change. */
void ages_touch(Ages *ages, size_t first);

/* Dates what is new among the first `count` items. Moments must increase. */
void ages_seal(Ages *ages, size_t count, uint64_t moment);

/* How many items, from the first, are as they were at that moment. */
size_t ages_unchanged_since(const Ages *ages, uint64_t moment);

#endif
