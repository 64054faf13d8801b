/* Runs a kernel over host arrays, a piece at a time. */
#include "device/opencl/batch.h"

#include <string.h>

typedef struct BatchBuffers {
    size_t inputs;
    DeviceBuffer buffers[MAX_BATCH_INPUTS + 1]; /* The output follows the inputs. */
} BatchBuffers;

static size_t piece_length(const CommandQueue *queue, const KernelBatch *batch, MemoryLimits limits)
{
    size_t item_bytes = batch->output_size;
    for (size_t i = 0; i < MAX_BATCH_INPUTS; i++) {
        item_bytes += batch->input_sizes[i];
    }
    const Hardware *hardware = queue->hardware;
    const uint64_t spare = limits.total - MIN(queue->held_bytes, limits.total);
    const uint64_t quick = hardware->type == CLEAVE_DEVICE_CPU
                               ? LARGEST_CPU_LAUNCH
                               : hardware->compute_units * batch->items_per_unit;
    return MIN(MIN(MIN(spare, limits.allocation) / item_bytes, quick), batch->count);
}

static bool create_buffers(CommandQueue *queue, const KernelBatch *batch, size_t length,
                           BatchBuffers *pieces, Error *error)
{
    for (size_t i = 0; i < MAX_BATCH_INPUTS && batch->input_sizes[i]; i++) {
        if (!buffer_create(queue, &pieces->buffers[pieces->inputs++],
                           length * batch->input_sizes[i], error)) {
            return false;
        }
    }
    return buffer_create(queue, &pieces->buffers[pieces->inputs], length * batch->output_size,
                         error);
}

static bool run_piece(CommandQueue *queue, const OpenclKernel *kernel, const KernelBatch *batch,
                      const BatchBuffers *pieces, size_t first, uint32_t length, Error *error)
{
    for (size_t i = 0; i < pieces->inputs; i++) {
        const size_t size = batch->input_sizes[i];
        if (!buffer_write(queue, &pieces->buffers[i], (const char *)batch->inputs[i] + first * size,
                          length * size, error)) {
            return false;
        }
    }
    memcpy(batch->value, &length, sizeof length);
    return kernel_launch(queue, kernel, length, batch->value, batch->value_size, NULL, error) &&
           buffer_read(queue, &pieces->buffers[pieces->inputs],
                       (char *)batch->output + first * batch->output_size,
                       length * batch->output_size, error);
}

bool batch_run(CommandQueue *queue, OpenclKernel *kernel, const KernelBatch *batch,
               MemoryLimits limits, Error *error)
{
    const size_t length = piece_length(queue, batch, limits);
    if (!length) {
        return !batch->count || FAIL(error, CLEAVE_ERROR_MEMORY,
                                     "the %.2f MB of device memory that may be used are full",
                                     megabytes(limits.total));
    }
    BatchBuffers pieces = {0};
    bool ok = create_buffers(queue, batch, length, &pieces, error) &&
              kernel_bind(kernel, pieces.buffers, pieces.inputs + 1, error);
    for (size_t first = 0; ok && first < batch->count; first += length) {
        ok = run_piece(queue, kernel, batch, &pieces, first,
                       (uint32_t)MIN(length, batch->count - first), error);
    }
    for (size_t i = 0; i < COUNT_OF(pieces.buffers); i++) {
        buffer_release(queue, &pieces.buffers[i]);
    }
    return ok;
}
