/* Copies public structs between releases in which their sizes differ. */
#include "base/sized.h"

#include "base/memory.h"

#include <string.h>

bool sized_read(void *ours, size_t size, const void *theirs, Error *error)
{
    memset(ours, 0, size);
    if (!theirs) {
        return true;
    }
    const size_t given = *(const size_t *)theirs;
    if (given < sizeof given) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "set the options' `size` to their sizeof");
    }
    for (size_t at = size; at < given; at++) {
        if (((const unsigned char *)theirs)[at]) {
            return FAIL(error, CLEAVE_ERROR_UNSUPPORTED, "an option needs a newer libcleave");
        }
    }
    memcpy(ours, theirs, MIN(given, size));
    return true;
}

void sized_write(void *theirs, const void *ours, size_t size)
{
    const size_t start = sizeof(size_t);
    const size_t end = theirs ? MIN(*(const size_t *)theirs, size) : 0;
    if (end > start) {
        memcpy((char *)theirs + start, (const char *)ours + start, end - start);
    }
}
