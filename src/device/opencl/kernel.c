/* Creates, binds and launches OpenCL kernels. */
#include "device/opencl/kernel.h"

#include <string.h>

size_t default_group(const Hardware *hardware)
{
    return hardware->type == CLEAVE_DEVICE_CPU ? 16 : 256;
}

bool is_short_of_registers(const Hardware *hardware)
{
    return hardware->type == CLEAVE_DEVICE_GPU &&
           (hardware->vendor == VENDOR_AMD || hardware->vendor == VENDOR_INTEL);
}

size_t declared_group(const Hardware *hardware, const Tuning *tuning)
{
    /* NVIDIA's registers are limited by an option instead. */
    bool is_fixed = is_short_of_registers(hardware);
    for (size_t i = 0; i < tuning->count; i++) {
        const char *name = tuning->overrides[i].name;
        const char *dot = strchr(name, '.');
        is_fixed &= strcmp(dot ? dot + 1 : name, "group") != 0;
    }
    return is_fixed ? MIN(default_group(hardware), hardware->largest_group) : 0;
}

static bool prefix_kernel_error(const OpenclKernel *kernel, Error *error)
{
    error_prefix(error, "kernel %s: ", kernel->name);
    return false;
}

#define QUERY(name, value)                                                                  \
    CL_CALL(error, clGetKernelWorkGroupInfo, kernel->handle, queue->hardware->device, name, \
            sizeof(value), &(value), NULL)

bool kernel_create(CommandQueue *queue, OpenclKernel *kernel, cl_program program, const char *name,
                   size_t group, Error *error)
{
    cl_int code = CL_SUCCESS;
    *kernel = (OpenclKernel){.name = name, .handle = opencl.clCreateKernel(program, name, &code)};
    size_t limit = 0;
    size_t declared[3] = {0};
    if (!opencl_check(code, "clCreateKernel", error) || !QUERY(CL_KERNEL_WORK_GROUP_SIZE, limit) ||
        !QUERY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, declared) ||
        !QUERY(CL_KERNEL_PRIVATE_MEM_SIZE, kernel->private_bytes)) {
        return prefix_kernel_error(kernel, error);
    }
    kernel->group = declared[0] ? declared[0] : MIN(group, MAX(limit, 1));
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
