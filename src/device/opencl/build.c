/* Has the driver build a program from source or from a binary, and fetches its log and binary. */
#include "device/opencl/build.h"

#include <string.h>

void build_output_release(BuildOutput *output)
{
    ARRAY_FREE(&output->log);
    ARRAY_FREE(&output->binary);
}

static void read_binary(cl_program program, ByteArray *binary)
{
    size_t size = 0;
    if (!CL_CALL(NULL, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size,
                 NULL) ||
        !size || !ARRAY_RESIZE(binary, size, NULL) ||
        !CL_CALL(NULL, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary->items,
                 (void *)&binary->items, NULL)) {
        ARRAY_FREE(binary);
    }
}

/* A log that is blank stays empty. */
static void read_log(cl_program program, cl_device_id device, ByteArray *log)
{
    size_t size = 0;
    const bool ok = CL_CALL(NULL, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, 0,
                            NULL, &size) &&
                    ARRAY_RESIZE(log, size + 1, NULL) &&
                    CL_CALL(NULL, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG,
                            size, log->items, NULL);
    const char *text = (const char *)log->items;
    log->count = ok && text[strspn(text, " \r\n")] ? strlen(text) : 0;
}

static bool build(const BuildTarget *target, cl_program program, const char *options, Error *error)
{
    return CL_CALL(error, clBuildProgram, program, 1, &target->hardware->device, options, NULL,
                   NULL);
}

cl_program build_from_source(const BuildTarget *target, BuildRequest request, BuildOutput *output,
                             Error *error)
{
    cl_int code = CL_SUCCESS;
    cl_program program =
        opencl.clCreateProgramWithSource(target->context, 1, &request.source, NULL, &code);
    if (!opencl_check(code, "clCreateProgramWithSource", error)) {
        return NULL;
    }
    const bool is_built = build(target, program, request.options, error);
    read_log(program, target->hardware->device, &output->log);
    if (!is_built) {
        CL_UNDO(target->log, clReleaseProgram, program);
        return NULL;
    }
    read_binary(program, &output->binary);
    return program;
}

cl_program build_from_binary(const BuildTarget *target, const ByteArray *binary,
                             const char *options, Error *error)
{
    const unsigned char *bytes = binary->items;
    cl_int code = CL_SUCCESS;
    cl_program program = opencl.clCreateProgramWithBinary(
        target->context, 1, &target->hardware->device, &binary->count, &bytes, NULL, &code);
    if (!opencl_check(code, "clCreateProgramWithBinary", error)) {
        return NULL;
    }
    if (!build(target, program, options, error)) {
        CL_UNDO(target->log, clReleaseProgram, program);
        return NULL;
    }
    return program;
}
