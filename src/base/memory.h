/* Every host allocation goes through here, so that tests can fail each one and count leaks. */
#ifndef CLEAVE_BASE_MEMORY_H
#define CLEAVE_BASE_MEMORY_H

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* These return NULL and fill `error` when memory runs out or count x size overflows.
 * A count of zero is allowed. Blocks are aligned to 16 bytes. */
void *memory_new(size_t count, size_t size, Error *error); /* Zeroed. */
void *memory_copy(const void *source, size_t count, size_t size, Error *error);
char *string_copy(const char *text, Error *error);
char *string_format(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* As memory_new, for a large array that is gone through in order. Huge pages gain it little, and a
 * virtual machine may take four times as long to provide them. */
void *memory_new_sequential(size_t count, size_t size, Error *error);

/* Brings part of a block that is still zero into memory, so that filling it later is quick. */
void memory_make_resident(void *start, size_t bytes);

/* New bytes are not initialised. On failure `block`, which may be NULL, stays valid. */
void *memory_resize(void *block, size_t count, size_t size, Error *error);

/* Gives back all but the first `bytes` of a block, which may move. It cannot fail. */
void *memory_shrink(void *block, size_t bytes);

void memory_free(void *block);

#define NEW(type, count, error) ((type *)memory_new(count, sizeof(type), error))

/* For tests: the allocation that follows `successes` more fails, once; negative turns it off. */
void memory_fail_after(int64_t successes);
bool memory_failure_pending(void);
int64_t memory_live_blocks(void);

#endif
