/* Builders: helper processes that build programs. NVIDIA's driver builds one program at a time in
 * a process, and any driver's compiler may crash or hang.
 *
 * The parent sends a BuilderGreeting, which a builder that has opened the device answers with an
 * empty message. Then, for each program, the parent sends its source and its options, and the
 * builder sends why it failed (or nothing), the log and the binary. */
#ifndef CLEAVE_DEVICE_OPENCL_BUILDERS_H
#define CLEAVE_DEVICE_OPENCL_BUILDERS_H

#include "base/process.h"
#include "device/opencl/build.h"
#include "device/opencl/cache.h"

#include <pthread.h>

enum { BUILDER_PROTOCOL = 1, MAX_BUILDERS = 16 };

typedef struct BuilderGreeting {
    uint64_t protocol;
    ProgramKey driver; /* Two processes need not see the same devices. */
    char device[DEVICE_ID_SIZE];
} BuilderGreeting;

BuilderGreeting builder_greeting(const Hardware *hardware);

typedef enum BuilderState { BUILDER_ABSENT, BUILDER_BUSY, BUILDER_IDLE } BuilderState;

typedef struct Builder {
    BuilderState state;
    Process process;
    bool has_answered; /* Its greeting. */
    ProcessLock core;
} Builder;

/* The builders of one set of programs. They start when they are first needed, or
 * early. A pool of zeros is closed. */
typedef struct BuilderPool {
    const Hardware *hardware;
    char *program;
    pthread_mutex_t lock; /* Guards the rest. */
    size_t limit;         /* 0 once one has failed to start. */
    size_t waiting;       /* Threads. */
    Builder builders[MAX_BUILDERS];
} BuilderPool;

typedef enum BuilderResult {
    BUILDER_BUILT,
    BUILDER_FAILED,     /* The driver refused the program, crashed or hung; the error says which. */
    BUILDER_UNAVAILABLE /* The caller has to build it itself. */
} BuilderResult;

/* These do nothing to a pool that is so already. */
void builders_open(BuilderPool *pool, const Hardware *hardware);
void builders_close(BuilderPool *pool);

/* A builder takes up to a second to open a GPU. If the cache shows that programs are sure to be
 * built, this opens the pool and starts a few, which get ready while the scene is read. */
void builders_start_early(BuilderPool *pool, const Hardware *hardware);

/* Any thread may call this. It waits until a builder is free, and `seconds` is the time after that.
 * A program that `is_slow` to build has the first claim to one that is running. Release `output`
 * whatever the result. */
BuilderResult builders_build(BuilderPool *pool, BuildRequest request, bool is_slow,
                             BuildOutput *output, double *seconds, Error *error);

#endif
