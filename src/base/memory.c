/* The host's allocator, which adds errors and fault injection to the system's. */
#include "base/memory.h"

#include "base/heap.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static atomic_int_least64_t successes_left = -1;
static atomic_int_least64_t live_blocks;

static bool may_allocate(size_t count, size_t size)
{
    if (atomic_load(&successes_left) >= 0 && atomic_fetch_sub(&successes_left, 1) == 0) {
        return false;
    }
    return size == 0 || count <= PTRDIFF_MAX / size;
}

static void *refuse(size_t count, size_t size, Error *error)
{
    error_set(error, CLEAVE_ERROR_MEMORY, "out of memory: %.1f MB more were needed",
              (double)count * (double)size / 1e6);
    return NULL;
}

void *memory_new_sequential(size_t count, size_t size, Error *error)
{
    void *block = may_allocate(count, size) ? heap_new(MAX(count * size, 16)) : NULL;
    if (!block) {
        return refuse(count, size, error);
    }
    live_blocks++;
    return block;
}

void memory_make_resident(void *start, size_t bytes)
{
    enum { PAGE_BYTES = 4096 };
    heap_request_pages(start, bytes);
    for (size_t at = 0; at < bytes; at += PAGE_BYTES) {
        ((volatile char *)start)[at] = 0;
    }
}

void *memory_new(size_t count, size_t size, Error *error)
{
    return heap_prefer_huge_pages(memory_new_sequential(count, size, error), count * size);
}

void *memory_resize(void *block, size_t count, size_t size, Error *error)
{
    const bool is_new = !block;
    void *resized = may_allocate(count, size) ? heap_resize(block, MAX(count * size, 16)) : NULL;
    if (!resized) {
        return refuse(count, size, error);
    }
    live_blocks += is_new;
    return resized;
}

void *memory_shrink(void *block, size_t bytes)
{
    void *shrunk = heap_shrink(block, MAX(bytes, 16));
    return shrunk ? shrunk : block;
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
        heap_free(block);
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
