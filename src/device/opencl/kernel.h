/* A kernel, its arguments and the size of its work-groups. */
#ifndef CLEAVE_DEVICE_OPENCL_KERNEL_H
#define CLEAVE_DEVICE_OPENCL_KERNEL_H

#include "device/opencl/queue.h"
#include "device/opencl/tuning.h"

/* PoCL compiles a kernel again for a launch of 65,535 work-items or more. */
enum { LARGEST_CPU_LAUNCH = 60 * 1024 };

typedef struct OpenclKernel {
    const char *name;
    cl_kernel handle;
    size_t group;           /* Fixed, since PoCL compiles a kernel again for each size. */
    cl_ulong private_bytes; /* A work-item. */
    cl_uint bound;
} OpenclKernel;

/* The size of work-group that suits a kernel whose work-items go their own ways. */
size_t default_group(const Hardware *hardware);

/* True of AMD's and Intel's GPUs. */
bool is_short_of_registers(const Hardware *hardware);

/* The size that programs declare for their kernels, or 0 to leave it open. */
size_t declared_group(const Hardware *hardware, const Tuning *tuning);

/* A size that the kernel declares replaces `group`, which is otherwise lowered to what it allows.
 * Release the kernel whatever the result. */
bool kernel_create(CommandQueue *queue, OpenclKernel *kernel, cl_program program, const char *name,
                   size_t group, Error *error);
void kernel_release(CommandQueue *queue, OpenclKernel *kernel);

/* Binds the buffers to the next arguments. */
bool kernel_bind(OpenclKernel *kernel, const DeviceBuffer *buffers, size_t count, Error *error);

/* Queues at least `items` work-items, with `value` as the argument after the buffers.
 * `event` may be NULL. */
bool kernel_launch(CommandQueue *queue, const OpenclKernel *kernel, size_t items, const void *value,
                   size_t value_size, cl_event *event, Error *error);

#endif
