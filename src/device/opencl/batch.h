/* Runs a kernel that turns each item of some host arrays into an item of another, a piece at a
 * time, so that neither the device's memory nor its watchdog limits their length. */
#ifndef CLEAVE_DEVICE_OPENCL_BATCH_H
#define CLEAVE_DEVICE_OPENCL_BATCH_H

#include "device/opencl/kernel.h"
#include "device/opencl/plan.h"

enum { MAX_BATCH_INPUTS = 2 };

/* Sizes are those of an item, and multiples of 4. */
typedef struct KernelBatch {
    size_t count;
    const void *inputs[MAX_BATCH_INPUTS];
    size_t input_sizes[MAX_BATCH_INPUTS]; /* 0 after the last. */
    void *output;
    size_t output_size;
    size_t items_per_unit; /* That one of a GPU's compute units gets through in a moment. */

    /* The kernel's last argument. It starts with a uint, which is set to each piece's length. */
    void *value;
    size_t value_size;
} KernelBatch;

/* The kernel's next arguments are the inputs, the output and the value. */
bool batch_run(CommandQueue *queue, OpenclKernel *kernel, const KernelBatch *batch,
               MemoryLimits limits, Error *error);

#endif
