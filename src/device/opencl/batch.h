/* Runs a kernel that turns each item of one host array into an item of another, a piece at a time,
 * so that neither the device's memory nor its watchdog limits their length. */
#ifndef CLEAVE_DEVICE_OPENCL_BATCH_H
#define CLEAVE_DEVICE_OPENCL_BATCH_H

#include "device/opencl/kernel.h"
#include "device/opencl/plan.h"

typedef struct Batch {
    const void *input;
    void *output;
    size_t input_size, output_size; /* Of an item; multiples of 4. */
    size_t count;

    /* The kernel's last argument. It starts with a uint, which is set to each piece's length. */
    void *value;
    size_t value_size;
} Batch;

/* The kernel's next arguments are the input, the output and the value. */
bool batch_run(Queue *queue, Kernel *kernel, const Batch *batch, MemoryLimits limits, Error *error);

#endif
