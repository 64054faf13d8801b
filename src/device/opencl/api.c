/* Loads the OpenCL library at run time, and names its error codes. */
#include "device/opencl/api.h"

#include "base/library.h"
#include "base/memory.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

OpenclApi opencl;

static Error load_failure;

static void find_function(void *library, const char *name, void *slot)
{
    if (!library_function(library, name, slot) && !load_failure.status) {
        error_set(&load_failure, CLEAVE_ERROR_DEVICE,
                  "the OpenCL loader has no %s, so it is older than OpenCL 1.2", name);
    }
}

/* Some versions of Khronos' loader cut this list at its colons in the environment itself, so that a
 * child process would find only the first driver. This lets the loader start, and mends the list.
 */
static void start_loader(void)
{
    char *list = getenv("OCL_ICD_FILENAMES");
    char *whole = list && strchr(list, ':') ? string_copy(list, NULL) : NULL;
    if (whole) {
        cl_uint platforms = 0;
        opencl.clGetPlatformIDs(0, NULL, &platforms);
        memcpy(list, whole, strlen(whole) + 1);
        memory_free(whole);
    }
}

/* The library is never closed: drivers keep threads that would be left running freed code. */
static void load_once(void)
{
    static const char *const loaders[] = {OPENCL_LOADERS};
    const char *chosen = environment_text("CLEAVE_OPENCL_LIBRARY");
    Error cause;
    void *library = library_open_global(chosen ? chosen : loaders[0], &cause);
    for (size_t i = 1; !library && !chosen && i < COUNT_OF(loaders); i++) {
        library = library_open_global(loaders[i], NULL);
    }
    if (!library) {
        error_set(&load_failure, CLEAVE_ERROR_DEVICE, "there is no OpenCL loader (%s)",
                  cause.message);
        return;
    }
    void *scope = chosen ? library : library_global_scope(library);
#define FIND_FUNCTION(name) find_function(scope, #name, (void *)&opencl.name);
    OPENCL_FUNCTIONS(FIND_FUNCTION)
    if (!load_failure.status) {
        start_loader();
    }
}

bool opencl_load(Error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    return !load_failure.status || FAIL(error, load_failure.status, "%s", load_failure.message);
}

static const char *code_name(cl_int code)
{
#define NAMED(code) [-(code)] = #code
    static const char *const names[] = {
        NAMED(CL_DEVICE_NOT_FOUND),
        NAMED(CL_DEVICE_NOT_AVAILABLE),
        NAMED(CL_COMPILER_NOT_AVAILABLE),
        NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
        NAMED(CL_OUT_OF_RESOURCES),
        NAMED(CL_OUT_OF_HOST_MEMORY),
        NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
        NAMED(CL_BUILD_PROGRAM_FAILURE),
        NAMED(CL_MAP_FAILURE),
        NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
        NAMED(CL_INVALID_VALUE),
        NAMED(CL_INVALID_DEVICE_TYPE),
        NAMED(CL_INVALID_PLATFORM),
        NAMED(CL_INVALID_DEVICE),
        NAMED(CL_INVALID_CONTEXT),
        NAMED(CL_INVALID_QUEUE_PROPERTIES),
        NAMED(CL_INVALID_COMMAND_QUEUE),
        NAMED(CL_INVALID_HOST_PTR),
        NAMED(CL_INVALID_MEM_OBJECT),
        NAMED(CL_INVALID_BINARY),
        NAMED(CL_INVALID_BUILD_OPTIONS),
        NAMED(CL_INVALID_PROGRAM),
        NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
        NAMED(CL_INVALID_KERNEL_NAME),
        NAMED(CL_INVALID_KERNEL_DEFINITION),
        NAMED(CL_INVALID_KERNEL),
        NAMED(CL_INVALID_ARG_INDEX),
        NAMED(CL_INVALID_ARG_VALUE),
        NAMED(CL_INVALID_ARG_SIZE),
        NAMED(CL_INVALID_KERNEL_ARGS),
        NAMED(CL_INVALID_WORK_DIMENSION),
        NAMED(CL_INVALID_WORK_GROUP_SIZE),
        NAMED(CL_INVALID_WORK_ITEM_SIZE),
        NAMED(CL_INVALID_EVENT_WAIT_LIST),
        NAMED(CL_INVALID_EVENT),
        NAMED(CL_INVALID_OPERATION),
        NAMED(CL_INVALID_BUFFER_SIZE),
        NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
        NAMED(CL_INVALID_PROPERTY),
    };
    if (code == CL_PLATFORM_NOT_FOUND_KHR) {
        return "CL_PLATFORM_NOT_FOUND_KHR";
    }
    const bool named = code < 0 && code > -(cl_int)COUNT_OF(names) && names[-code];
    return named ? names[-code] : "an error of the driver's own";
}

bool opencl_check(cl_int code, const char *call, Error *error)
{
    const bool memory = code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
                        code == CL_OUT_OF_HOST_MEMORY || code == CL_INVALID_BUFFER_SIZE;
    return code == CL_SUCCESS || FAIL(error, memory ? CLEAVE_ERROR_MEMORY : CLEAVE_ERROR_DEVICE,
                                      "%s failed with %s (%d)", call, code_name(code), code);
}

void opencl_note(cl_int code, const char *call, const Log *log)
{
    Error error;
    if (!opencl_check(code, call, &error)) {
        log_text(log, CLEAVE_LOG_DETAIL, error.message);
    }
}
