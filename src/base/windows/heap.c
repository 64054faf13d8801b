/* The allocator on Windows. Its own aligned blocks cannot come zeroed, so each of ours starts at
 * the first cache line inside a plain one, and the byte before it says how far inside. */
#include "base/heap.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static size_t gap_in(const uint8_t *plain)
{
    return CACHE_LINE - (uintptr_t)plain % CACHE_LINE;
}

static void *place_in(uint8_t *plain)
{
    const size_t gap = gap_in(plain);
    plain[gap - 1] = (uint8_t)gap;
    return plain + gap;
}

static uint8_t *plain_of(void *block)
{
    return block ? (uint8_t *)block - ((uint8_t *)block)[-1] : NULL;
}

void *heap_new(size_t bytes)
{
    uint8_t *plain = calloc(bytes + CACHE_LINE, 1);
    return plain ? place_in(plain) : NULL;
}

/* Windows gives them only to privileged processes. */
void *heap_prefer_huge_pages(void *block, size_t bytes)
{
    (void)bytes;
    return block;
}

void heap_request_pages(void *start, size_t bytes)
{
    (void)start;
    (void)bytes;
}

void *heap_resize(void *block, size_t bytes)
{
    const size_t earlier = block ? _msize(plain_of(block)) - CACHE_LINE : 0;
    const size_t earlier_gap = block ? gap_in(plain_of(block)) : 0;
    uint8_t *plain = realloc(plain_of(block), bytes + CACHE_LINE);
    if (plain && gap_in(plain) != earlier_gap) {
        memmove(plain + gap_in(plain), plain + earlier_gap, earlier < bytes ? earlier : bytes);
    }
    return plain ? place_in(plain) : NULL;
}

void *heap_shrink(void *block, size_t bytes)
{
    return heap_resize(block, bytes);
}

void heap_free(void *block)
{
    free(plain_of(block));
}
