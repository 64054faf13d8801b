/* Builds OpenCL programs side by side, through the caches. */
#include "device/opencl/program.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/parallel.h"
#include "device/opencl/kernel.h"
#include "device/opencl/source.h"

#include <stdatomic.h>
#include <string.h>

enum { LOG_IN_MESSAGE = 1500 }; /* Bytes of a build log that an error has room for. */

/* For a second try; see kernel/platform/platform.h. */
#define FALLBACK_OPTION " -DFALLBACK_PROGRAM"

typedef struct ProgramText {
    ByteArray source;
    char *options, *fallback_options;
} ProgramText;

typedef struct BuildJob {
    OpenclContext *context;
    BuildTarget target;
    ProgramSet *set;
    ProgramText texts[MAX_PROGRAMS];
    BuilderPool *builders;
    atomic_size_t ready; /* Programs of the set. */
} BuildJob;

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

static bool dump_source(const char *name, const char *source, const char *options, Error *error)
{
    const char *folder = environment_text("CLEAVE_DUMP_KERNELS");
    if (!folder) {
        return true;
    }
    folder_create(folder);
    char *path = string_format(error, "%s/%s.cl", folder, name);
    char *text = path ? string_format(error, "// %s\n%s", options, source) : NULL;
    const bool ok = text && file_write(path, text, strlen(text), error);
    memory_free(text);
    memory_free(path);
    return ok;
}

/* For what only changes how a driver is best given the same plain OpenCL. */
static const char *driver_option(const Hardware *hardware)
{
    if (hardware->is_mesa || !strstr(hardware->platform_name, "Intel")) {
        return hardware->is_mesa ? "-DFOR_MESA " : "";
    }
    return hardware->type == CLEAVE_DEVICE_CPU ? "-DFOR_INTEL_CPU " : "-DFOR_INTEL_GPU ";
}

static bool write_text(ProgramText *text, const char *name, const Variant *variant,
                       const Hardware *hardware, const Tuning *tuning, Error *error)
{
    char path[64];
    snprintf(path, sizeof path, "kernel/opencl/%s.cl", name);
    char *own = variant_options(variant, name, hardware, tuning, error);
    char group[32] = "";
    if (declared_group(hardware, tuning)) {
        snprintf(group, sizeof group, "-DGROUP_SIZE=%zu ", declared_group(hardware, tuning));
    }
    text->options =
        own ? string_format(error, "%s%s%s", driver_option(hardware), group, own) : NULL;
    memory_free(own);
    text->fallback_options =
        text->options ? string_format(error, "%s" FALLBACK_OPTION, text->options) : NULL;
    return text->fallback_options && source_expand(kernel_files, path, &text->source, error) &&
           dump_source(name, (const char *)text->source.items, text->options, error);
}

static ProgramKey key_of(const BuildJob *job, BuildRequest request)
{
    return program_key(job->target.hardware, request.source, request.options);
}

static bool load_cached(const BuildJob *job, OpenclProgram *program, BuildRequest request)
{
    ByteArray binary = {0};
    if (!cache_read(key_of(job, request), &binary)) {
        return false;
    }
    Error error;
    program->handle = build_from_binary(&job->target, &binary, request.options, &error);
    if (!program->handle) {
        error_prefix(&error, "The driver refused the cached %s program: ", program->name);
        log_text(job->target.log, CLEAVE_LOG_DETAIL, error.message);
    }
    ARRAY_FREE(&binary);
    return program->handle != NULL;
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

/* In a builder if there is one, and if its binary will load. Else in this process. */
static cl_program build(BuildJob *job, const char *name, BuildRequest request, BuildOutput *output,
                        double *seconds, Error *error)
{
    const bool is_slow = strstr(name, "surface") || strstr(name, "nodes");
    const BuilderResult result =
        builders_build(job->builders, request, is_slow, output, seconds, error);
    if (result == BUILDER_FAILED) {
        return NULL;
    }
    const double start = clock_seconds();
    cl_program handle = output->binary.count ? build_from_binary(&job->target, &output->binary,
                                                                 request.options, NULL)
                                             : NULL;
    if (!handle) {
        build_output_release(output);
        handle = build_from_source(&job->target, request, output, error);
    }
    *seconds += clock_seconds() - start;
    return handle;
}

static bool compile(BuildJob *job, OpenclProgram *program, BuildRequest request, Error *error)
{
    const BuildTarget *target = &job->target;
    log_status(target->log, "Building the %s program for %s", program->name,
               target->hardware->name);
    BuildOutput output = {0};
    double seconds = 0;
    Error failure;
    program->handle = build(job, program->name, request, &output, &seconds, &failure);
    program->compiled = program->handle != NULL;
    const char *log = output.log.count ? (const char *)output.log.items : NULL;
    /* Drivers chatter, so a success shows its log only to one who has asked for something. */
    if (log && (program->compiled ? environment_text("CLEAVE_OPENCL_OPTIONS") != NULL
                                  : output.log.count > LOG_IN_MESSAGE)) {
        log_text(target->log, CLEAVE_LOG_DETAIL, log);
    }
    if (!program->compiled) {
        error_set(error, CLEAVE_ERROR_DEVICE,
                  "cannot build the %s program (CLEAVE_DUMP_KERNELS=FOLDER saves its source): "
                  "%s%s%s",
                  program->name, failure.message, log ? "\n" : "", log ? first_error(log) : "");
    } else {
        log_status(target->log, "Built the %s program in %.1f s; %zu of %zu are ready",
                   program->name, seconds, ++job->ready, job->set->count);
        cache_write(key_of(job, request), &output.binary);
    }
    build_output_release(&output);
    return program->compiled;
}

/* A fallback in the cache spares every later render the wait for a driver that hangs. */
static bool load_or_compile(BuildJob *job, OpenclProgram *program, BuildRequest wanted,
                            BuildRequest fallback, Error *error)
{
    if (load_cached(job, program, wanted)) {
        return true;
    }
    Error notice;
    if (load_cached(job, program, fallback)) {
        error_set(
            &notice, CLEAVE_ERROR_DEVICE,
            "using the slower, portable %s program, since the driver once failed to build the "
            "usual one; empty Cleave's cache to try that again",
            program->name);
        log_text(job->target.log, CLEAVE_LOG_WARNING, notice.message);
        return true;
    }
    if (compile(job, program, wanted, error)) {
        return true;
    }
    notice = *error;
    error_prefix(&notice, "trying a smaller, portable program: ");
    log_text(job->target.log, CLEAVE_LOG_WARNING, notice.message);
    return compile(job, program, fallback, error);
}

static bool obtain(void *context, size_t index, size_t end, Error *error)
{
    (void)end;
    BuildJob *job = context;
    OpenclProgram *program = &job->set->programs[index];
    const ProgramText *text = &job->texts[index];
    const BuildRequest wanted = {(const char *)text->source.items, text->options};
    const ProgramKey key = key_of(job, wanted);
    program->handle = context_find_program(job->context, key, job->target.log);
    if (program->handle) {
        job->ready++;
        return true;
    }
    if (context_recalls_failure(job->context, key, error)) {
        return false;
    }
    if (!load_or_compile(job, program, wanted,
                         (BuildRequest){wanted.source, text->fallback_options}, error)) {
        context_keep_failure(job->context, key, error);
        return false;
    }
    job->ready += !program->compiled;
    context_keep_program(job->context, key, program->handle, job->target.log);
    return true;
}

static bool obtain_all(BuildJob *job, Error *error)
{
    /* Oclgrind's compiler is not thread-safe. */
    const int threads = job->target.hardware->is_oclgrind ? 1 : 0;
    builders_open(job->builders, job->target.hardware);
    const bool ok = parallel_for(threads, job->set->count, 1, obtain, job, error);
    if (job->builders->program && !job->builders->limit) {
        log_status(job->target.log,
                   "%s could not open %s, so this process built the programs itself",
                   job->builders->program, job->target.hardware->name);
    }
    builders_close(job->builders);
    if (ok && !cache_has_programs(job->target.hardware)) {
        cache_note_programs(job->target.hardware);
    }
    return ok;
}

bool programs_build(CommandQueue *queue, BuilderPool *builders, ProgramSet *set,
                    const Variant *variant, const Tuning *tuning, DeviceStats *stats, Error *error)
{
    const double start = clock_seconds();
    BuildJob job = {.context = queue->context,
                    .target = {queue->hardware, context_handle(queue->context), queue->log},
                    .set = set,
                    .builders = builders};
    bool ok = true;
    for (size_t i = 0; ok && i < set->count; i++) {
        ok = write_text(&job.texts[i], set->programs[i].name, variant, queue->hardware, tuning,
                        error);
    }
    ok = ok && obtain_all(&job, error);
    stats->compile_seconds += clock_seconds() - start;
    for (size_t i = 0; i < set->count; i++) {
        stats->programs_built += ok && set->programs[i].compiled;
        stats->programs_cached += ok && !set->programs[i].compiled;
        ARRAY_FREE(&job.texts[i].source);
        memory_free(job.texts[i].options);
        memory_free(job.texts[i].fallback_options);
    }
    return ok;
}

void programs_release(CommandQueue *queue, ProgramSet *set)
{
    for (size_t i = 0; i < set->count; i++) {
        if (set->programs[i].handle) {
            CL_UNDO(queue->log, clReleaseProgram, set->programs[i].handle);
        }
    }
    set->count = 0;
}
