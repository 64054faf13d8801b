/* The host's allocator, which adds alignment, huge pages and fault injection to malloc. */
#include "base/memory.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20, MIN_ALIGNED_BYTES = 16 << 10, CACHE_LINE = 64 };

static atomic_int_least64_t successes_left = -1;
static atomic_int_least64_t live_blocks;

static bool may_allocate(size_t count, size_t size)
{
    if (atomic_load(&successes_left) >= 0 && atomic_fetch_sub(&successes_left, 1) == 0) {
        return false;
    }
    return size == 0 || count <= PTRDIFF_MAX / size;
}

/* Rays and shaders read large arrays at random, where small pages cost a table walk each time. */
static void *prefer_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE) {
        const size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - before, before + bytes, MADV_HUGEPAGE);
    }
#endif
    return block;
}

/* Sizeable arrays start on a cache line, so that a 64-byte record takes one line and not two. */
static void *resize_aligned(void *block, size_t bytes)
{
    const size_t kept = MIN(malloc_usable_size(block), bytes);
    void *resized = realloc(block, bytes);
    void *aligned = NULL;
    if (bytes < MIN_ALIGNED_BYTES || (uintptr_t)resized % CACHE_LINE == 0 ||
        posix_memalign(&aligned, CACHE_LINE, bytes) != 0) {
        return resized;
    }
    memcpy(aligned, resized, kept);
    free(resized);
    return aligned;
}

static void *refuse(size_t count, size_t size, Error *error)
{
    error_set(error, CLEAVE_ERROR_MEMORY, "out of memory: %.1f MB more were needed",
              (double)count * (double)size / 1e6);
    return NULL;
}

void *memory_new(size_t count, size_t size, Error *error)
{
    void *block = may_allocate(count, size) ? calloc(MAX(count * size, 16), 1) : NULL;
    if (!block) {
        return refuse(count, size, error);
    }
    live_blocks++;
    return prefer_huge_pages(block, count * size);
}

void *memory_resize(void *block, size_t count, size_t size, Error *error)
{
    const bool is_new = !block;
    void *resized = may_allocate(count, size) ? resize_aligned(block, MAX(count * size, 16)) : NULL;
    if (!resized) {
        return refuse(count, size, error);
    }
    live_blocks += is_new;
    return prefer_huge_pages(resized, count * size);
}

void *memory_copy(const void *source, size_t count, size_t size, Error *error)
{
    void *block = memory_resize(NULL, count, size, error);
    if (block && count) {
        memcpy(block, source, count * size);
    }
    return block;
}

char *string_copy(const char *text, Error *error)
{
    return memory_copy(text, strlen(text) + 1, 1, error);
}

char *string_format(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = NEW(char, MAX(size, 1), error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void memory_free(void *block)
{
    if (block) {
        live_blocks--;
        free(block);
    }
}

void memory_fail_after(int64_t successes)
{
    successes_left = successes;
}

bool memory_failure_pending(void)
{
    return successes_left >= 0;
}

int64_t memory_live_blocks(void)
{
    return live_blocks;
}
