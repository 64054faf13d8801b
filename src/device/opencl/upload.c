#include "device/opencl/upload.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_PAGE_SHIFT = 33 }; /* A page's count of 4-byte items must fit 32 bits. */

typedef struct HostArray {
    const char *name;
    const void *items;
    size_t count, item_size;
    bool paged;
} HostArray;

typedef struct HostArrays {
    HostArray arrays[SCENE_ARRAY_COUNT];
} HostArrays;

static HostArrays list_arrays(const CompiledScene *compiled)
{
#define LIST_WHOLE(type, name) \
    {#name, compiled->name.items, compiled->name.count, sizeof(type), false},
#define LIST_PAGED(type, name) \
    {#name, compiled->name.items, compiled->name.count, sizeof(type), true},
    return (HostArrays){{SCENE_ARRAYS(LIST_WHOLE, LIST_PAGED)}};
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

static bool upload_array(Queue *queue, SceneBuffers *scene, const HostArray *array, Error *error)
{
    const bool paged = array->paged && scene->page_shift;
    const size_t step = paged ? page_items(array, scene->page_shift) : array->count;
    for (size_t page = 0; page < (paged ? MAX_PAGES : 1); page++) {
        Buffer *buffer = &scene->buffers[scene->count++];
        const size_t first = page * step;
        if (first < array->count &&
            !buffer_upload(queue, buffer, (const char *)array->items + first * array->item_size,
                           MIN(step, array->count - first) * array->item_size, error)) {
            error_prefix(error,
                         "cannot store the %s (%.2f MB of the scene's %.2f MB): ", array->name,
                         megabytes(array_bytes(array)), megabytes(scene->bytes));
            return false;
        }
    }
    return true;
}

bool scene_buffers_upload(Queue *queue, SceneBuffers *scene, const CompiledScene *compiled,
                          Error *error)
{
    const HostArrays list = list_arrays(compiled);
    scene->count = 1;
    bool ok = buffer_upload(queue, &scene->buffers[0], &compiled->params, sizeof(Params), error);
    for (size_t i = 0; ok && i < SCENE_ARRAY_COUNT; i++) {
        ok = upload_array(queue, scene, &list.arrays[i], error);
    }
    return ok;
}

void scene_buffers_release(Queue *queue, SceneBuffers *scene)
{
    while (scene->count) {
        buffer_release(queue, &scene->buffers[--scene->count]);
    }
}
