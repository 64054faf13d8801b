/* Builds OpenCL programs side by side, through the caches. */
#include "device/opencl/program.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/parallel.h"
#include "device/opencl/source.h"

#include <string.h>
#include <sys/stat.h>

enum { LOG_IN_MESSAGE = 1500 }; /* Bytes of a build log that an error has room for. */

typedef struct ProgramBuilder {
    const CommandQueue *queue;
    ProgramSet *set;
    const Variant *variant;
    const Tuning *tuning;
} ProgramBuilder;

OpenclProgram *program_named(ProgramSet *set, const char *name)
{
    for (size_t i = 0; i < set->count; i++) {
        if (!strcmp(set->programs[i].name, name)) {
            return &set->programs[i];
        }
    }
    set->programs[set->count] = (OpenclProgram){.name = name};
    return &set->programs[set->count++];
}

static void release_program(const CommandQueue *queue, OpenclProgram *program)
{
    if (program->handle) {
        CL_UNDO(queue->log, clReleaseProgram, program->handle);
        program->handle = NULL;
    }
}

static bool dump_source(const char *name, const char *source, const char *options, Error *error)
{
    const char *folder = environment_text("CLEAVE_DUMP_KERNELS");
    if (!folder) {
        return true;
    }
    mkdir(folder, 0777);
    char *path = string_format(error, "%s/%s.cl", folder, name);
    char *text = path ? string_format(error, "// %s\n%s", options, source) : NULL;
    const bool ok = text && file_write(path, text, strlen(text), error);
    memory_free(text);
    memory_free(path);
    return ok;
}

static bool load_cached(const CommandQueue *queue, OpenclProgram *program, ProgramKey key,
                        const char *options)
{
    ByteArray binary = {0};
    if (!cache_read(key, &binary)) {
        return false;
    }
    const cl_device_id *device = &queue->hardware->device;
    const unsigned char *bytes = binary.items;
    cl_int code = CL_SUCCESS;
    program->handle = opencl.clCreateProgramWithBinary(context_handle(queue->context), 1, device,
                                                       &binary.count, &bytes, NULL, &code);
    Error error;
    const bool ok =
        opencl_check(code, "clCreateProgramWithBinary", &error) &&
        CL_CALL(&error, clBuildProgram, program->handle, 1, device, options, NULL, NULL);
    if (!ok) {
        error_prefix(&error, "The driver refused the cached %s program: ", program->name);
        log_text(queue->log, CLEAVE_LOG_DETAIL, error.message);
        release_program(queue, program);
    }
    ARRAY_FREE(&binary);
    return ok;
}

static void save_binary(const OpenclProgram *program, ProgramKey key)
{
    ByteArray binary = {0};
    size_t size = 0;
    if (CL_CALL(NULL, clGetProgramInfo, program->handle, CL_PROGRAM_BINARY_SIZES, sizeof size,
                &size, NULL) &&
        size && ARRAY_RESIZE(&binary, size, NULL) &&
        CL_CALL(NULL, clGetProgramInfo, program->handle, CL_PROGRAM_BINARIES, sizeof binary.items,
                (void *)&binary.items, NULL)) {
        cache_write(key, &binary);
    }
    ARRAY_FREE(&binary);
}

/* NULL if there is none, or it is blank. */
static char *read_log(const CommandQueue *queue, const OpenclProgram *program)
{
    cl_device_id device = queue->hardware->device;
    size_t size = 0;
    if (!CL_CALL(NULL, clGetProgramBuildInfo, program->handle, device, CL_PROGRAM_BUILD_LOG, 0,
                 NULL, &size)) {
        return NULL;
    }
    char *text = NEW(char, size + 1, NULL);
    if (text && CL_CALL(NULL, clGetProgramBuildInfo, program->handle, device, CL_PROGRAM_BUILD_LOG,
                        size, text, NULL)) {
        if (text[strspn(text, " \r\n")]) {
            return text;
        }
    }
    memory_free(text);
    return NULL;
}

/* An error's message is short, so it takes the log from the line of the first error on. */
static const char *first_error(const char *log)
{
    const char *start = strstr(log, "error");
    while (start && start > log && start[-1] != '\n') {
        start--;
    }
    return start ? start : log;
}

static bool compile(const CommandQueue *queue, OpenclProgram *program, const char *source,
                    const char *options, Error *error)
{
    log_status(queue->log, "Building the %s program for %s", program->name, queue->hardware->name);
    const double start = clock_seconds();
    cl_int code = CL_SUCCESS;
    program->handle =
        opencl.clCreateProgramWithSource(context_handle(queue->context), 1, &source, NULL, &code);
    if (!opencl_check(code, "clCreateProgramWithSource", error)) {
        return false;
    }
    Error failure;
    program->compiled = CL_CALL(&failure, clBuildProgram, program->handle, 1,
                                &queue->hardware->device, options, NULL, NULL);
    char *log = read_log(queue, program);
    /* Drivers chatter, so a success shows its log only to one who has asked for something. */
    if (log && (program->compiled ? environment_text("CLEAVE_OPENCL_OPTIONS") != NULL
                                  : strlen(log) > LOG_IN_MESSAGE)) {
        log_text(queue->log, CLEAVE_LOG_DETAIL, log);
    }
    if (program->compiled) {
        log_status(queue->log, "Built the %s program in %.1f s", program->name,
                   clock_seconds() - start);
    } else {
        error_set(error, CLEAVE_ERROR_DEVICE,
                  "cannot build the %s program (CLEAVE_DUMP_KERNELS=FOLDER saves its source): "
                  "%s%s%s",
                  program->name, failure.message, log ? "\n" : "", log ? first_error(log) : "");
    }
    memory_free(log);
    return program->compiled;
}

static bool obtain(const CommandQueue *queue, OpenclProgram *program, const char *source,
                   const char *options, Error *error)
{
    const ProgramKey key = program_key(queue->hardware, source, options);
    program->handle = context_find_program(queue->context, key, queue->log);
    if (program->handle) {
        return true;
    }
    if (!load_cached(queue, program, key, options)) {
        if (!compile(queue, program, source, options, error)) {
            return false;
        }
        save_binary(program, key);
    }
    context_keep_program(queue->context, key, program->handle, queue->log);
    return true;
}

static bool build_one(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    const ProgramBuilder *builder = context;
    OpenclProgram *program = &builder->set->programs[index];
    char path[64];
    snprintf(path, sizeof path, "kernel/opencl/%s.cl", program->name);
    ByteArray source = {0};
    char *options = variant_options(builder->variant, program->name, builder->queue->hardware,
                                    builder->tuning, error);
    const bool ok = options && source_expand(kernel_files, path, &source, error) &&
                    dump_source(program->name, (const char *)source.items, options, error) &&
                    obtain(builder->queue, program, (const char *)source.items, options, error);
    memory_free(options);
    ARRAY_FREE(&source);
    return ok;
}

bool programs_build(CommandQueue *queue, ProgramSet *set, const Variant *variant,
                    const Tuning *tuning, DeviceStats *stats, Error *error)
{
    const double start = clock_seconds();
    ProgramBuilder builder = {queue, set, variant, tuning};
    const int threads = queue->hardware->is_oclgrind ? 1 : 0; /* Its compiler is not thread-safe. */
    if (!parallel_for(threads, set->count, 1, build_one, &builder, error)) {
        return false;
    }
    stats->compile_seconds += clock_seconds() - start;
    for (size_t i = 0; i < set->count; i++) {
        stats->programs_built += set->programs[i].compiled;
        stats->programs_cached += !set->programs[i].compiled;
    }
    return true;
}

void programs_release(CommandQueue *queue, ProgramSet *set)
{
    for (size_t i = 0; i < set->count; i++) {
        release_program(queue, &set->programs[i]);
    }
    set->count = 0;
}
