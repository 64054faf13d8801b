/* Content hashes, through XXH3. */
#include "base/hash.h"

#include <string.h>
#include <xxhash.h>

void hash_bytes(uint64_t *hash, const void *bytes, size_t size)
{
    *hash = XXH3_64bits_withSeed(bytes, size, *hash);
}

void hash_text(uint64_t *hash, const char *text)
{
    hash_bytes(hash, text, text ? strlen(text) : 0);
}
