/* The allocator on POSIX, which adds alignment and huge pages to malloc. */
#include "base/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

enum { HUGE_PAGE = 2 << 20, MIN_ALIGNED_BYTES = 16 << 10 };

void *heap_prefer_huge_pages(void *block, size_t bytes)
{
    if (block && bytes >= HUGE_PAGE) {
#ifdef MADV_HUGEPAGE
        const size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - before, before + bytes, MADV_HUGEPAGE);
#endif
    }
    return block;
}

void heap_request_pages(void *start, size_t bytes)
{
#ifdef __linux__
    const int populate_write = 23; /* MADV_POPULATE_WRITE, which older C libraries do not name. */
    const size_t before = (uintptr_t)start % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)start - before, before + bytes, populate_write);
#else
    (void)start;
    (void)bytes;
#endif
}

void *heap_new(size_t bytes)
{
    return calloc(bytes, 1);
}

void *heap_resize(void *block, size_t bytes)
{
    const size_t earlier = malloc_usable_size(block);
    void *resized = realloc(block, bytes);
    void *aligned = NULL;
    if (bytes < MIN_ALIGNED_BYTES || (uintptr_t)resized % CACHE_LINE == 0 ||
        posix_memalign(&aligned, CACHE_LINE, bytes) != 0) {
        return heap_prefer_huge_pages(resized, bytes);
    }
    memcpy(aligned, resized, earlier < bytes ? earlier : bytes);
    free(resized);
    return heap_prefer_huge_pages(aligned, bytes);
}

void *heap_shrink(void *block, size_t bytes)
{
    return realloc(block, bytes);
}

void heap_free(void *block)
{
    free(block);
}
