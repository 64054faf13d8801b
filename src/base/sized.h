/* The public API's structs start with their size, so that programs built for other releases work.
 */
#ifndef CLEAVE_BASE_SIZED_H
#define CLEAVE_BASE_SIZED_H

#include "base/error.h"

/* Copies the caller's struct, which may be NULL, into ours; fields that it lacks become zero.
 * Refuses one whose size was not set, or that sets a field which this release does not have. */
bool sized_read(void *ours, size_t size, const void *theirs, Error *error);

/* Fills as much of the caller's struct as it has room for, leaving its size as it is. */
void sized_write(void *theirs, const void *ours, size_t size);

#endif
