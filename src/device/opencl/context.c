/* OpenCL contexts, and the built programs that each keeps for the life of the process. */
#include "device/opencl/context.h"

#include <pthread.h>
#include <string.h>

enum { KEPT_PROGRAMS = 64, KEPT_FAILURES = 16 };

typedef struct KeptProgram {
    ProgramKey key;
    cl_program program;
    uint64_t last_use;
} KeptProgram;

typedef struct FailedProgram {
    ProgramKey key;
    Error error;
} FailedProgram;

struct OpenclContext {
    OpenclContext *next;
    size_t users;
    cl_device_id device;
    cl_context handle;
    KeptProgram programs[KEPT_PROGRAMS];
    uint64_t uses;
    FailedProgram failures[KEPT_FAILURES];
    size_t failure_count; /* The latest replace the earliest. */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards every context. */
static OpenclContext *contexts;

static OpenclContext *add_context(const Hardware *hardware, Error *error)
{
    OpenclContext *context = NEW(OpenclContext, 1, error);
    if (!context) {
        return NULL;
    }
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)hardware->platform, 0};
    cl_int code = CL_SUCCESS;
    context->handle = opencl.clCreateContext(properties, 1, &hardware->device, NULL, NULL, &code);
    if (!opencl_check(code, "clCreateContext", error)) {
        memory_free(context);
        return NULL;
    }
    context->device = hardware->device;
    context->next = contexts;
    contexts = context;
    return context;
}

OpenclContext *context_acquire(const Hardware *hardware, Error *error)
{
    pthread_mutex_lock(&lock);
    OpenclContext *context = contexts;
    while (context && context->device != hardware->device) {
        context = context->next;
    }
    if (!context) {
        context = add_context(hardware, error);
    }
    if (context) {
        context->users++;
    }
    pthread_mutex_unlock(&lock);
    return context;
}

static void remove_context(OpenclContext *context, const Log *log)
{
    OpenclContext **link = &contexts;
    while (*link != context) {
        link = &(*link)->next;
    }
    *link = context->next;
    for (size_t i = 0; i < KEPT_PROGRAMS; i++) {
        if (context->programs[i].program) {
            CL_UNDO(log, clReleaseProgram, context->programs[i].program);
        }
    }
    CL_UNDO(log, clReleaseContext, context->handle);
    memory_free(context);
}

void context_release(OpenclContext *context, const Log *log)
{
    pthread_mutex_lock(&lock);
    if (context && --context->users == 0) {
        remove_context(context, log);
    }
    pthread_mutex_unlock(&lock);
}

cl_context context_handle(const OpenclContext *context)
{
    return context->handle;
}

/* A program that cannot be shared is only built again. */
static bool retain(cl_program program, const Log *log)
{
    const cl_int code = opencl.clRetainProgram(program);
    opencl_note(code, "clRetainProgram", log);
    return code == CL_SUCCESS;
}

static bool holds(const KeptProgram *kept, ProgramKey key)
{
    return kept->program && !memcmp(&kept->key, &key, sizeof key);
}

/* The entry that holds the key, else the one that was used longest ago. */
static KeptProgram *place_for(OpenclContext *context, ProgramKey key)
{
    KeptProgram *place = &context->programs[0];
    for (size_t i = 1; i < KEPT_PROGRAMS && !holds(place, key); i++) {
        KeptProgram *kept = &context->programs[i];
        place = holds(kept, key) || kept->last_use < place->last_use ? kept : place;
    }
    return place;
}

cl_program context_find_program(OpenclContext *context, ProgramKey key, const Log *log)
{
    cl_program found = NULL;
    pthread_mutex_lock(&lock);
    KeptProgram *place = place_for(context, key);
    if (holds(place, key) && retain(place->program, log)) {
        place->last_use = ++context->uses;
        found = place->program;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

void context_keep_program(OpenclContext *context, ProgramKey key, cl_program program,
                          const Log *log)
{
    pthread_mutex_lock(&lock);
    KeptProgram *place = place_for(context, key);
    if (retain(program, log)) {
        if (place->program) {
            CL_UNDO(log, clReleaseProgram, place->program);
        }
        *place = (KeptProgram){key, program, ++context->uses};
    }
    pthread_mutex_unlock(&lock);
}

void context_keep_failure(OpenclContext *context, ProgramKey key, const Error *failure)
{
    pthread_mutex_lock(&lock);
    context->failures[context->failure_count++ % KEPT_FAILURES] = (FailedProgram){key, *failure};
    pthread_mutex_unlock(&lock);
}

bool context_recalls_failure(OpenclContext *context, ProgramKey key, Error *error)
{
    bool found = false;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; !found && i < MIN(context->failure_count, KEPT_FAILURES); i++) {
        const FailedProgram *failed = &context->failures[i];
        found = !memcmp(&failed->key, &key, sizeof key);
        if (found) {
            error_set(error, failed->error.status, "%s", failed->error.message);
        }
    }
    pthread_mutex_unlock(&lock);
    return found;
}
