/* The scene on a device: Params, then every array, in the order of the kernels' arguments. */
#ifndef CLEAVE_DEVICE_OPENCL_UPLOAD_H
#define CLEAVE_DEVICE_OPENCL_UPLOAD_H

#include "compile/compiled.h"
#include "device/opencl/plan.h"
#include "device/opencl/queue.h"

#define NUMBER_ARRAY(type, name) ARRAY_NUMBER_##name,
enum { SCENE_ARRAYS(NUMBER_ARRAY, NUMBER_ARRAY) SCENE_ARRAY_COUNT };

typedef struct SceneBuffers {
    uint64_t bytes;
    int page_shift; /* 0 if every array fits one buffer. */
    Buffer buffers[1 + SCENE_ARRAY_COUNT * MAX_PAGES];
    size_t count;
} SceneBuffers;

/* Sets `bytes` and `page_shift`, or says which arrays are too large. */
bool scene_buffers_measure(SceneBuffers *scene, const CompiledScene *compiled, MemoryLimits limits,
                           Error *error);

/* Follows a measure. Release the buffers whatever the result. */
bool scene_buffers_upload(Queue *queue, SceneBuffers *scene, const CompiledScene *compiled,
                          Error *error);
void scene_buffers_release(Queue *queue, SceneBuffers *scene);

#endif
