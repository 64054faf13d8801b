/* OpenCL's functions, found at run time so that the CPU renders on a machine without them. */
#ifndef CLEAVE_DEVICE_OPENCL_API_H
#define CLEAVE_DEVICE_OPENCL_API_H

#include "base/environment.h"
#include "base/log.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define OPENCL_FUNCTIONS(X)        \
    X(clGetPlatformIDs)            \
    X(clGetPlatformInfo)           \
    X(clGetDeviceIDs)              \
    X(clGetDeviceInfo)             \
    X(clCreateContext)             \
    X(clReleaseContext)            \
    X(clCreateCommandQueue)        \
    X(clReleaseCommandQueue)       \
    X(clCreateBuffer)              \
    X(clReleaseMemObject)          \
    X(clCreateProgramWithSource)   \
    X(clCreateProgramWithBinary)   \
    X(clBuildProgram)              \
    X(clGetProgramInfo)            \
    X(clGetProgramBuildInfo)       \
    X(clRetainProgram)             \
    X(clReleaseProgram)            \
    X(clCreateKernel)              \
    X(clGetKernelWorkGroupInfo)    \
    X(clSetKernelArg)              \
    X(clReleaseKernel)             \
    X(clEnqueueNDRangeKernel)      \
    X(clEnqueueReadBuffer)         \
    X(clEnqueueWriteBuffer)        \
    X(clEnqueueCopyBuffer)         \
    X(clEnqueueFillBuffer)         \
    X(clEnqueueMapBuffer)          \
    X(clEnqueueUnmapMemObject)     \
    X(clEnqueueMarkerWithWaitList) \
    X(clGetEventInfo)              \
    X(clGetEventProfilingInfo)     \
    X(clReleaseEvent)              \
    X(clFlush)                     \
    X(clFinish)

#define DECLARE_FUNCTION(name) __typeof__(name) *(name);
typedef struct OpenclApi {
    OPENCL_FUNCTIONS(DECLARE_FUNCTION)
} OpenclApi;

/* Every call goes through this table, so a test can put its own functions in it. */
extern OpenclApi opencl;

/* Fills the table, once for the process. */
bool opencl_load(Error *error);

/* Turns any code but CL_SUCCESS into an error that names it and the call. The codes that drivers
 * use when they run out of memory become CLEAVE_ERROR_MEMORY. */
bool opencl_check(cl_int code, const char *call, Error *error);

/* For calls that undo something, whose failure leaves nothing to do but to say so. */
void opencl_note(cl_int code, const char *call, const Log *log);

#define CL_CALL(error, name, ...) opencl_check(opencl.name(__VA_ARGS__), #name, error)
#define CL_UNDO(log, name, ...) opencl_note(opencl.name(__VA_ARGS__), #name, log)

#endif
