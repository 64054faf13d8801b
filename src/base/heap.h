/* The system's allocator, for base/memory.c alone. Blocks are aligned to 16 bytes. */
#ifndef CLEAVE_BASE_HEAP_H
#define CLEAVE_BASE_HEAP_H

#include <stddef.h>

enum { CACHE_LINE = 64 };

/* Zeroed, without touching its pages. */
void *heap_new(size_t bytes);

/* Rays and shaders read large arrays at random, where small pages cost a table walk each time.
 * heap_resize asks for these by itself. Returns `block`, which may be NULL. */
void *heap_prefer_huge_pages(void *block, size_t bytes);

/* Brings part of a block into memory in one request, which is quicker than a fault for each page.
 * Where the system cannot, it does nothing. */
void heap_request_pages(void *start, size_t bytes);

/* As realloc. Sizeable blocks start on a cache line, so that a 64-byte record takes one line and
 * not two. */
void *heap_resize(void *block, size_t bytes);

/* As realloc to a smaller size. The block keeps its alignment, so it need not be copied. */
void *heap_shrink(void *block, size_t bytes);

void heap_free(void *block);

#endif
