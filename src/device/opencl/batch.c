#include "device/opencl/batch.h"

#include <string.h>

enum { GPU_ITEMS_A_UNIT = 8 * 1024 };

static size_t piece_length(const Queue *queue, const Batch *batch, MemoryLimits limits)
{
    const Hardware *hardware = queue->hardware;
    const uint64_t spare = limits.total - MIN(queue->held_bytes, limits.total);
    const uint64_t fitting =
        MIN(spare, limits.allocation) / (batch->input_size + batch->output_size);
    const uint64_t quick = hardware->type == CLEAVE_DEVICE_CPU
                               ? LARGEST_CPU_LAUNCH
                               : (uint64_t)hardware->compute_units * GPU_ITEMS_A_UNIT;
    return MIN(MIN(fitting, quick), batch->count);
}

static bool run_piece(Queue *queue, const Kernel *kernel, const Batch *batch,
                      const Buffer buffers[2], size_t first, uint32_t length, Error *error)
{
    memcpy(batch->value, &length, sizeof length);
    return buffer_write(queue, &buffers[0], (const char *)batch->input + first * batch->input_size,
                        length * batch->input_size, error) &&
           kernel_launch(queue, kernel, length, batch->value, batch->value_size, NULL, error) &&
           buffer_read(queue, &buffers[1], (char *)batch->output + first * batch->output_size,
                       length * batch->output_size, error);
}

bool batch_run(Queue *queue, Kernel *kernel, const Batch *batch, MemoryLimits limits, Error *error)
{
    const size_t length = piece_length(queue, batch, limits);
    if (!length) {
        return !batch->count || FAIL(error, CLEAVE_ERROR_MEMORY,
                                     "the %.2f MB of device memory that may be used are full",
                                     megabytes(limits.total));
    }
    Buffer buffers[2] = {0};
    bool ok = buffer_create(queue, &buffers[0], length * batch->input_size, error) &&
              buffer_create(queue, &buffers[1], length * batch->output_size, error) &&
              kernel_bind(kernel, buffers, 2, error);
    for (size_t first = 0; ok && first < batch->count; first += length) {
        ok = run_piece(queue, kernel, batch, buffers, first,
                       (uint32_t)MIN(length, batch->count - first), error);
    }
    buffer_release(queue, &buffers[0]);
    buffer_release(queue, &buffers[1]);
    return ok;
}
