/* 64-bit hashes of contents, built up a piece at a time. Start one at zero. */
#ifndef CLEAVE_BASE_HASH_H
#define CLEAVE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

void hash_bytes(uint64_t *hash, const void *bytes, size_t size);

/* `text` may be NULL. */
void hash_text(uint64_t *hash, const char *text);

/* The value must have no padding. */
#define HASH_VALUE(hash, value) hash_bytes(hash, &(value), sizeof(value))
#define HASH_ARRAY(hash, array) \
    hash_bytes(hash, (array).items, (array).count * sizeof *(array).items)

#endif
