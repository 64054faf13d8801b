/* The scene on a device: Params, then every array, in the order of the kernels' arguments. */
#ifndef CLEAVE_DEVICE_OPENCL_UPLOAD_H
#define CLEAVE_DEVICE_OPENCL_UPLOAD_H

#include "compiled/scene.h"
#include "device/opencl/plan.h"
#include "device/opencl/queue.h"

typedef struct SceneBuffers {
    uint64_t bytes;
    int page_shift; /* 0 if every array fits one buffer. */
    DeviceBuffer buffers[1 + SCENE_ARRAY_COUNT * MAX_PAGES];
    size_t count;

    /* What the buffers hold. */
    int held_page_shift;
    uint64_t cache_id, revision;        /* Of the cached arrays, as in Kept. */
    uint64_t hashes[SCENE_ARRAY_COUNT]; /* Of the others. */
} SceneBuffers;

/* Sets `bytes` and `page_shift`, or says which arrays are too large. */
bool scene_buffers_measure(SceneBuffers *scene, const CompiledScene *compiled, MemoryLimits limits,
                           Error *error);

/* Follows a measure, and sends only what the buffers do not hold already. That is added to `sent`.
 * A failure releases them. */
bool scene_buffers_upload(CommandQueue *queue, SceneBuffers *scene, const CompiledScene *compiled,
                          MemoryLimits limits, uint64_t *sent, Error *error);
void scene_buffers_release(CommandQueue *queue, SceneBuffers *scene);

#endif
