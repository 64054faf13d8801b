/* Preloaded before the OpenCL loader, this makes its devices pass for GPUs with a bad compiler.
 * BAD_DRIVER is "crash", "hang" or "refuse"; BAD_DRIVER_ALWAYS includes the fallback programs.
 * With BAD_DRIVER_DIMS, the red of the device test's last 16 rows is 3% too dark. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *written)
{
    const cl_int code = REAL(clGetDeviceInfo)(device, name, size, value, written);
    if (name == CL_DEVICE_TYPE && value) {
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    }
    return code;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                      const char *options, void (*notify)(cl_program, void *), void *user)
{
    const char *fault = getenv("BAD_DRIVER");
    if (!fault || (strstr(options, "FALLBACK_PROGRAM") && !getenv("BAD_DRIVER_ALWAYS"))) {
        return REAL(clBuildProgram)(program, count, devices, options, notify, user);
    }
    if (!strcmp(fault, "crash")) {
        raise(SIGKILL);
    }
    while (!strcmp(fault, "hang")) {
        fputs("hanging\n", stderr);
        pause();
    }
    return CL_BUILD_PROGRAM_FAILURE;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *bytes, cl_uint waits, const cl_event *events,
                           cl_event *event)
{
    const size_t row = 256; /* Sums. */
    const bool dims = getenv("BAD_DRIVER_DIMS") && size == 48 * row * sizeof(cl_long);
    const cl_int code = REAL(clEnqueueReadBuffer)(queue, buffer, blocks || dims, offset, size,
                                                  bytes, waits, events, event);
    cl_long *sums = bytes;
    for (size_t i = 32 * row; dims && i < 48 * row; i += 4) {
        sums[i] = sums[i] / 100 * 97;
    }
    return code;
}
