#include "device/opencl/kernel.h"

size_t default_group(const Hardware *hardware)
{
    return hardware->type == CLEAVE_DEVICE_CPU ? 16 : 256;
}

static bool blame(const Kernel *kernel, Error *error)
{
    error_prefix(error, "kernel %s: ", kernel->name);
    return false;
}

bool kernel_create(Queue *queue, Kernel *kernel, cl_program program, const char *name, size_t group,
                   Error *error)
{
    cl_int code = CL_SUCCESS;
    *kernel = (Kernel){.name = name, .handle = opencl.clCreateKernel(program, name, &code)};
    size_t limit = 0;
    if (!opencl_check(code, "clCreateKernel", error) ||
        !CL_CALL(error, clGetKernelWorkGroupInfo, kernel->handle, queue->hardware->device,
                 CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL)) {
        return blame(kernel, error);
    }
    kernel->group = MIN(group, MAX(limit, 1));
    return true;
}

void kernel_release(Queue *queue, Kernel *kernel)
{
    if (kernel->handle) {
        CL_UNDO(queue->log, clReleaseKernel, kernel->handle);
    }
    *kernel = (Kernel){0};
}

bool kernel_bind(Kernel *kernel, const Buffer *buffers, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!CL_CALL(error, clSetKernelArg, kernel->handle, kernel->bound++, sizeof(cl_mem),
                     (const void *)&buffers[i].handle)) {
            return blame(kernel, error);
        }
    }
    return true;
}

bool kernel_launch(Queue *queue, const Kernel *kernel, size_t items, const void *value,
                   size_t value_size, cl_event *event, Error *error)
{
    const size_t global = (MAX(items, 1) + kernel->group - 1) / kernel->group * kernel->group;
    return (CL_CALL(error, clSetKernelArg, kernel->handle, kernel->bound, value_size, value) &&
            CL_CALL(error, clEnqueueNDRangeKernel, queue->handle, kernel->handle, 1, NULL, &global,
                    &kernel->group, 0, NULL, event)) ||
           blame(kernel, error);
}
