/* Copies a compiled scene's arrays to a device: paged, and only where they have changed. */
#include "device/opencl/upload.h"

#include "base/hash.h"
#include "device/opencl/scheduler.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_PAGE_SHIFT = 33 }; /* A page's count of 4-byte items must fit 32 bits. */

/* Params, the arrays, the buffers of scheduler.h, and a Launch. */
#define ONE_BUFFER(type, name) +1
#define EVERY_PAGE(type, name) +MAX_PAGES
_Static_assert((1 SCENE_ARRAYS(ONE_BUFFER, EVERY_PAGE) + BUFFER_COUNT) * 8 + sizeof(Launch) <= 1024,
               "OpenCL promises no more room for a kernel's arguments");

typedef struct HostArray {
    const char *name;
    const void *items;
    size_t count, item_size;
    bool paged, cached;
} HostArray;

typedef struct HostArrays {
    HostArray arrays[SCENE_ARRAY_COUNT];
} HostArrays;

static HostArrays list_arrays(const CompiledScene *compiled)
{
#define LIST(type, name, paged, cached) \
    {#name, compiled->name.items, compiled->name.count, sizeof(type), paged, cached},
#define LIST_WHOLE(type, name) LIST(type, name, false, false)
#define LIST_PAGED(type, name) LIST(type, name, true, false)
#define LIST_CACHED(type, name) LIST(type, name, true, true)
    return (HostArrays){{CACHED_ARRAYS(LIST_CACHED) FRESH_ARRAYS(LIST_WHOLE, LIST_PAGED)}};
}

static uint64_t array_bytes(const HostArray *array)
{
    return array->count * array->item_size;
}

/* As PAGE_ITEMS in kernel/scene.h. */
static size_t page_items(const HostArray *array, int page_shift)
{
    size_t items = (size_t)1 << page_shift;
    for (size_t size = 1; size < array->item_size; size *= 2) {
        items /= 2;
    }
    return items;
}

static int largest_first(const void *a, const void *b)
{
    return (array_bytes(a) < array_bytes(b)) - (array_bytes(a) > array_bytes(b));
}

static bool fail_too_large(HostArrays list, uint64_t bytes, uint64_t limit, Error *error)
{
    HostArray *top = list.arrays;
    qsort(top, SCENE_ARRAY_COUNT, sizeof *top, largest_first);
    return FAIL(error, CLEAVE_ERROR_MEMORY,
                "the scene needs %.2f MB (%s %.2f MB, %s %.2f MB, %s %.2f MB), but only %.2f MB of "
                "device memory may be used",
                megabytes(bytes), top[0].name, megabytes(array_bytes(&top[0])), top[1].name,
                megabytes(array_bytes(&top[1])), top[2].name, megabytes(array_bytes(&top[2])),
                megabytes(limit));
}

bool scene_buffers_measure(SceneBuffers *scene, const CompiledScene *compiled, MemoryLimits limits,
                           Error *error)
{
    const HostArrays list = list_arrays(compiled);
    scene->bytes = sizeof(Params);
    bool paging = false;
    for (size_t i = 0; i < SCENE_ARRAY_COUNT; i++) {
        scene->bytes += array_bytes(&list.arrays[i]);
        paging |= array_bytes(&list.arrays[i]) > limits.allocation;
    }
    if (scene->bytes > limits.total) {
        return fail_too_large(list, scene->bytes, limits.total, error);
    }
    scene->page_shift = 0;
    while (paging && scene->page_shift < LARGEST_PAGE_SHIFT &&
           2ULL << scene->page_shift <= limits.allocation) {
        scene->page_shift++;
    }
    for (size_t i = 0; paging && i < SCENE_ARRAY_COUNT; i++) {
        const HostArray *array = &list.arrays[i];
        const uint64_t most =
            array->paged ? page_items(array, scene->page_shift) * MAX_PAGES * array->item_size
                         : limits.allocation;
        if (array_bytes(array) > most) {
            return FAIL(error, CLEAVE_ERROR_MEMORY,
                        "the scene's %s need %.2f MB, but the device's largest allocation, "
                        "%.2f MB, allows them only %.2f MB",
                        array->name, megabytes(array_bytes(array)), megabytes(limits.allocation),
                        megabytes(most));
        }
    }
    return true;
}

/* What one buffer is to hold, of which it may have the first bytes already. */
typedef struct Page {
    const HostArray *array;
    const char *data;
    size_t bytes, held;
} Page;

static size_t bytes_held(SceneBuffers *scene, const CompileCache *cache, const HostArray *array,
                         size_t number)
{
    if (array->cached) {
        const bool is_related = cache->cache_id && cache->cache_id == scene->cache_id;
        return is_related ? dirty_ranges_clean_count(&cache->dirty[number], scene->revision) *
                                array->item_size
                          : 0;
    }
    const uint64_t before = scene->hashes[number];
    scene->hashes[number] = 0;
    hash_bytes(&scene->hashes[number], array->items, array_bytes(array));
    return scene->hashes[number] == before ? array_bytes(array) : 0;
}

static size_t list_pages(SceneBuffers *scene, const CompileCache *cache, const HostArrays *list,
                         Page *pages)
{
    size_t count = 0;
    for (size_t i = 0; i < SCENE_ARRAY_COUNT; i++) {
        const HostArray *array = &list->arrays[i];
        const bool paged = array->paged && scene->page_shift;
        const size_t total = array_bytes(array);
        const size_t step = paged ? page_items(array, scene->page_shift) * array->item_size : total;
        const size_t held = bytes_held(scene, cache, array, i);
        for (size_t page = 0; page < (paged ? MAX_PAGES : 1); page++) {
            const size_t start = MIN(page * step, total);
            const size_t bytes = MIN(step, total - start);
            pages[count++] = (Page){array, bytes ? (const char *)array->items + start : NULL, bytes,
                                    MIN(held - MIN(held, start), bytes)};
        }
    }
    return count;
}

/* A buffer of another size takes over what is held by a copy on the device, if both fit there. */
static bool update_buffer(CommandQueue *queue, DeviceBuffer *buffer, Page *page, uint64_t limit,
                          Error *error)
{
    if (buffer->bytes != page->bytes) {
        DeviceBuffer old = *buffer;
        *buffer = (DeviceBuffer){0};
        if (queue->held_bytes + page->bytes > limit) {
            page->held = 0;
            buffer_release(queue, &old);
        }
        const bool ok = buffer_for_reading(queue, buffer, page->bytes, error) &&
                        buffer_copy(queue, &old, buffer, page->held, error);
        buffer_release(queue, &old);
        if (!ok) {
            return false;
        }
    }
    return buffer_write_from(queue, buffer, page->data, page->held, page->bytes, error);
}

static bool update_buffers(CommandQueue *queue, SceneBuffers *scene, const CompiledScene *compiled,
                           uint64_t limit, uint64_t *sent, Error *error)
{
    const HostArrays list = list_arrays(compiled);
    const HostArray params = {"settings", &compiled->params, 1, sizeof(Params), false, false};
    Page pages[COUNT_OF(scene->buffers)] = {{&params, params.items, sizeof(Params), 0}};
    scene->count = 1 + list_pages(scene, &compiled->cache, &list, pages + 1);
    for (size_t i = 0; i < scene->count; i++) {
        pages[i].held = MIN(pages[i].held, scene->buffers[i].bytes);
        if (!pages[i].held && pages[i].bytes != scene->buffers[i].bytes) {
            buffer_release(queue, &scene->buffers[i]);
        }
    }
    /* Those that shrink go first, so that the old and the new scene need not fit together. */
    for (int grows = 0; grows <= 1; grows++) {
        for (size_t i = 0; i < scene->count; i++) {
            Page *page = &pages[i];
            if (!grows && page->bytes > scene->buffers[i].bytes) {
                continue;
            }
            if (!update_buffer(queue, &scene->buffers[i], page, limit, error)) {
                error_prefix(error, "cannot store the %s (%.2f MB of the scene's %.2f MB): ",
                             page->array->name, megabytes(array_bytes(page->array)),
                             megabytes(scene->bytes));
                return false;
            }
            *sent += page->bytes - page->held;
            page->held = page->bytes;
        }
    }
    return true;
}

bool scene_buffers_upload(CommandQueue *queue, SceneBuffers *scene, const CompiledScene *compiled,
                          MemoryLimits limits, uint64_t *sent, Error *error)
{
    if (scene->page_shift != scene->held_page_shift) {
        scene_buffers_release(queue, scene);
    }
    const bool held_any = scene->count;
    bool ok = update_buffers(queue, scene, compiled, limits.total, sent, error);
    if (!ok && held_any) { /* Other programs may have left no room for a copy. */
        scene_buffers_release(queue, scene);
        ok = update_buffers(queue, scene, compiled, limits.total, sent, error);
    }
    if (!ok) {
        scene_buffers_release(queue, scene);
    }
    scene->held_page_shift = scene->page_shift;
    scene->cache_id = compiled->cache.cache_id;
    scene->revision = compiled->cache.revision;
    return ok;
}

void scene_buffers_release(CommandQueue *queue, SceneBuffers *scene)
{
    while (scene->count) {
        buffer_release(queue, &scene->buffers[--scene->count]);
    }
}
