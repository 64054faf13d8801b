/* A parallel loop over a range of indices. */
#ifndef CLEAVE_BASE_PARALLEL_H
#define CLEAVE_BASE_PARALLEL_H

#include "base/error.h"
#include "base/machine.h"

/* Handles items begin to end - 1. Returning false, with `error` filled, stops the loop. */
typedef bool (*RangeFunction)(void *context, size_t begin, size_t end, Error *error);

/* Runs `function` over 0 to count - 1 in ranges of `grain` items, on up to `threads` threads
 * (0: every core), the caller's among them. Threads that cannot be started are done without.
 * Of several failures, that of the lowest range is reported. */
bool parallel_for(int threads, size_t count, size_t grain, RangeFunction function, void *context,
                  Error *error);

#endif
