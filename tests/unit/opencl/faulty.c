#include "opencl/faulty.h"

#include "base/memory.h"
#include "support/test.h"

#include <pthread.h>
#include <string.h>

enum { MAX_BUFFERS = 512 };

static OpenclApi real;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Programs build on several threads. */
static Faults faults;
static Holdings held;
static struct {
    cl_mem handle;
    size_t bytes;
} buffers[MAX_BUFFERS];

static cl_int fault_for(const char *call)
{
    cl_int code = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    if (faults.code && (!faults.among || strstr(call, faults.among)) && faults.successes-- == 0) {
        held.failed_call = call;
        code = faults.code;
    }
    const bool uses_memory = strstr(call, "WriteBuffer") || strstr(call, "NDRange");
    if (uses_memory && faults.free_bytes && held.bytes > faults.free_bytes) {
        code = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    }
    pthread_mutex_unlock(&lock);
    return code;
}

static void count(int64_t objects)
{
    pthread_mutex_lock(&lock);
    held.objects += objects;
    pthread_mutex_unlock(&lock);
}

/* Parameters are named by their places: PARAMETERS(int, float) is `int a, float b`. */
#define PICK(a, b, c, d, e, f, g, h, i, chosen, ...) chosen
#define P1(X, A) X(A) a
#define P2(X, A, B) P1(X, A), X(B) b
#define P3(X, A, B, C) P2(X, A, B), X(C) c
#define P4(X, A, B, C, D) P3(X, A, B, C), X(D) d
#define P5(X, A, B, C, D, E) P4(X, A, B, C, D), X(E) e
#define P6(X, A, B, C, D, E, F) P5(X, A, B, C, D, E), X(F) f
#define P7(X, A, B, C, D, E, F, G) P6(X, A, B, C, D, E, F), X(G) g
#define P8(X, A, B, C, D, E, F, G, H) P7(X, A, B, C, D, E, F, G), X(H) h
#define P9(X, A, B, C, D, E, F, G, H, I) P8(X, A, B, C, D, E, F, G, H), X(I) i
#define NAME_ONLY(type)
#define TYPED(type) type
#define LIST(X, ...) PICK(__VA_ARGS__, P9, P8, P7, P6, P5, P4, P3, P2, P1, 0)(X, __VA_ARGS__)
#define PARAMETERS(...) LIST(TYPED, __VA_ARGS__)
#define ARGUMENTS(...) LIST(NAME_ONLY, __VA_ARGS__)

#define WRAP(name, objects, ...)                                \
    static cl_int faulty_##name(PARAMETERS(__VA_ARGS__))        \
    {                                                           \
        cl_int code = fault_for(#name);                         \
        code = code ? code : real.name(ARGUMENTS(__VA_ARGS__)); \
        count(code ? 0 : (objects));                            \
        return code;                                            \
    }

#define WRAP_CREATE(type, name, objects, ...)                               \
    static type faulty_##name(PARAMETERS(__VA_ARGS__), cl_int *code)        \
    {                                                                       \
        *code = fault_for(#name);                                           \
        type made = *code ? NULL : real.name(ARGUMENTS(__VA_ARGS__), code); \
        count(made ? (objects) : 0);                                        \
        return made;                                                        \
    }

/* The caller can do nothing about a failed release, so it takes effect all the same. */
#define WRAP_UNDO(name, objects, ...)                          \
    static cl_int faulty_##name(PARAMETERS(__VA_ARGS__))       \
    {                                                          \
        const cl_int code = real.name(ARGUMENTS(__VA_ARGS__)); \
        count(code ? 0 : (objects));                           \
        return code ? code : fault_for(#name);                 \
    }

typedef void (*ContextNotice)(const char *, const void *, size_t, void *);
typedef void (*BuildNotice)(cl_program, void *);

/* clang-format off */
WRAP(clGetPlatformIDs, 0, cl_uint, cl_platform_id *, cl_uint *)
WRAP(clGetPlatformInfo, 0, cl_platform_id, cl_platform_info, size_t, void *, size_t *)
WRAP(clGetDeviceIDs, 0, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)
WRAP(clGetDeviceInfo, 0, cl_device_id, cl_device_info, size_t, void *, size_t *)
WRAP(clBuildProgram, 0, cl_program, cl_uint, const cl_device_id *, const char *, BuildNotice,
     void *)
WRAP(clGetProgramInfo, 0, cl_program, cl_program_info, size_t, void *, size_t *)
WRAP(clGetProgramBuildInfo, 0, cl_program, cl_device_id, cl_uint, size_t, void *, size_t *)
WRAP(clRetainProgram, 1, cl_program)
WRAP(clGetKernelWorkGroupInfo, 0, cl_kernel, cl_device_id, cl_uint, size_t, void *, size_t *)
WRAP(clSetKernelArg, 0, cl_kernel, cl_uint, size_t, const void *)
WRAP(clEnqueueNDRangeKernel, i != NULL, cl_command_queue, cl_kernel, cl_uint, const size_t *,
     const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)
WRAP(clEnqueueReadBuffer, i != NULL, cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *,
     cl_uint, const cl_event *, cl_event *)
WRAP(clEnqueueWriteBuffer, i != NULL, cl_command_queue, cl_mem, cl_bool, size_t, size_t,
     const void *, cl_uint, const cl_event *, cl_event *)
WRAP(clEnqueueCopyBuffer, i != NULL, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,
     cl_uint, const cl_event *, cl_event *)
WRAP(clEnqueueFillBuffer, i != NULL, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t,
     cl_uint, const cl_event *, cl_event *)
WRAP(clEnqueueMarkerWithWaitList, 1, cl_command_queue, cl_uint, const cl_event *, cl_event *)
WRAP(clGetEventInfo, 0, cl_event, cl_event_info, size_t, void *, size_t *)
WRAP(clGetEventProfilingInfo, 0, cl_event, cl_profiling_info, size_t, void *, size_t *)
WRAP(clFlush, 0, cl_command_queue)
WRAP_CREATE(cl_context, clCreateContext, 1, const cl_context_properties *, cl_uint,
            const cl_device_id *, ContextNotice, void *)
WRAP_CREATE(cl_command_queue, clCreateCommandQueue, 1, cl_context, cl_device_id, cl_bitfield)
WRAP_CREATE(cl_mem, clCreateBuffer, 1, cl_context, cl_mem_flags, size_t, void *)
WRAP_CREATE(cl_program, clCreateProgramWithSource, 1, cl_context, cl_uint, const char **,
            const size_t *)
WRAP_CREATE(cl_program, clCreateProgramWithBinary, 1, cl_context, cl_uint, const cl_device_id *,
            const size_t *, const unsigned char **, cl_int *)
WRAP_CREATE(cl_kernel, clCreateKernel, 1, cl_program, const char *)
WRAP_CREATE(void *, clEnqueueMapBuffer, 1, cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t,
            size_t, cl_uint, const cl_event *, cl_event *)
WRAP_UNDO(clReleaseContext, -1, cl_context)
WRAP_UNDO(clReleaseCommandQueue, -1, cl_command_queue)
WRAP_UNDO(clReleaseMemObject, -1, cl_mem)
WRAP_UNDO(clReleaseProgram, -1, cl_program)
WRAP_UNDO(clReleaseKernel, -1, cl_kernel)
WRAP_UNDO(clReleaseEvent, -1, cl_event)
WRAP_UNDO(clEnqueueUnmapMemObject, -1, cl_command_queue, cl_mem, void *, cl_uint, const cl_event *,
          cl_event *)
WRAP_UNDO(clFinish, 0, cl_command_queue)
/* clang-format on */

/* Gives the entry that holds `old_handle` to a new buffer, or to none. */
static void replace_buffer(cl_mem old_handle, cl_mem handle, size_t bytes)
{
    pthread_mutex_lock(&lock);
    size_t index = 0;
    while (index < MAX_BUFFERS - 1 && buffers[index].handle != old_handle) {
        index++;
    }
    held.bytes += bytes - buffers[index].bytes;
    held.peak_bytes = MAX(held.peak_bytes, held.bytes);
    held.largest_buffer = MAX(held.largest_buffer, bytes);
    buffers[index].handle = handle;
    buffers[index].bytes = bytes;
    pthread_mutex_unlock(&lock);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *code)
{
    cl_mem handle = faulty_clCreateBuffer(context, flags, bytes, host, code);
    replace_buffer(NULL, handle, handle ? bytes : 0);
    return handle;
}

static cl_int release_buffer(cl_mem handle)
{
    replace_buffer(handle, NULL, 0);
    return faulty_clReleaseMemObject(handle);
}

void faults_set(Faults wanted)
{
    if (!real.clFinish) {
        Error error;
        assert_ok(opencl_load(&error), &error);
        real = opencl;
#define INSTALL(name) opencl.name = faulty_##name;
        OPENCL_FUNCTIONS(INSTALL)
        opencl.clCreateBuffer = create_buffer;
        opencl.clReleaseMemObject = release_buffer;
    }
    pthread_mutex_lock(&lock);
    faults = wanted;
    held = (Holdings){.objects = held.objects, .bytes = held.bytes};
    pthread_mutex_unlock(&lock);
}

Holdings driver_holdings(void)
{
    pthread_mutex_lock(&lock);
    const Holdings copy = held;
    pthread_mutex_unlock(&lock);
    return copy;
}
