/* Creates, binds and launches OpenCL kernels. */
#include "device/opencl/kernel.h"

size_t default_group(const Hardware *hardware)
{
    return hardware->type == CLEAVE_DEVICE_CPU ? 16 : 256;
}

static bool prefix_kernel_error(const OpenclKernel *kernel, Error *error)
{
    error_prefix(error, "kernel %s: ", kernel->name);
    return false;
}

bool kernel_create(CommandQueue *queue, OpenclKernel *kernel, cl_program program, const char *name,
                   size_t group, Error *error)
{
    cl_int code = CL_SUCCESS;
    *kernel = (OpenclKernel){.name = name, .handle = opencl.clCreateKernel(program, name, &code)};
    size_t limit = 0;
    if (!opencl_check(code, "clCreateKernel", error) ||
        !CL_CALL(error, clGetKernelWorkGroupInfo, kernel->handle, queue->hardware->device,
                 CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL)) {
        return prefix_kernel_error(kernel, error);
    }
    kernel->group = MIN(group, MAX(limit, 1));
    return true;
}

void kernel_release(CommandQueue *queue, OpenclKernel *kernel)
{
    if (kernel->handle) {
        CL_UNDO(queue->log, clReleaseKernel, kernel->handle);
    }
    *kernel = (OpenclKernel){0};
}

bool kernel_bind(OpenclKernel *kernel, const DeviceBuffer *buffers, size_t count, Error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!CL_CALL(error, clSetKernelArg, kernel->handle, kernel->bound++, sizeof(cl_mem),
                     (const void *)&buffers[i].handle)) {
            return prefix_kernel_error(kernel, error);
        }
    }
    return true;
}

bool kernel_launch(CommandQueue *queue, const OpenclKernel *kernel, size_t items, const void *value,
                   size_t value_size, cl_event *event, Error *error)
{
    const size_t global = (MAX(items, 1) + kernel->group - 1) / kernel->group * kernel->group;
    return (CL_CALL(error, clSetKernelArg, kernel->handle, kernel->bound, value_size, value) &&
            CL_CALL(error, clEnqueueNDRangeKernel, queue->handle, kernel->handle, 1, NULL, &global,
                    &kernel->group, 0, NULL, event)) ||
           prefix_kernel_error(kernel, error);
}
