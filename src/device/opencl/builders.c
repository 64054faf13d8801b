/* Starts builders as far as cores and memory allow, hands them programs, and notices their end. */
#include "device/opencl/builders.h"

#include "base/clock.h"
#include "base/parallel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In seconds. OpenCL on a CPU builds slowly, and often on a busy machine. */
enum { START_LIMIT = 60, EXIT_LIMIT = 5, GPU_BUILD_LIMIT = 300, CPU_BUILD_LIMIT = 1800 };
#define RETRY_SECONDS 0.02

/* For the surface and node stages. More would only wait for each other to open the device. */
enum { EARLY_BUILDERS = 4 };

/* What a builder may take: its compiler of the host, and its context of the device. */
#define HOST_BYTES (2ULL << 30)
#define DEVICE_BYTES (1ULL << 30)

BuilderGreeting builder_greeting(const Hardware *hardware)
{
    BuilderGreeting greeting = {BUILDER_PROTOCOL, program_key(hardware, "", ""), {0}};
    snprintf(greeting.device, sizeof greeting.device, "%s", hardware->id);
    return greeting;
}

static char *find_program(const Hardware *hardware)
{
    const char *named = environment_text("CLEAVE_BUILDER");
    /* Oclgrind is there to watch this process's calls. */
    if (hardware->is_oclgrind || (named && !strcmp(named, "none"))) {
        return NULL;
    }
    return named ? string_copy(named, NULL) : process_find_program("cleave");
}

void builders_open(BuilderPool *pool, const Hardware *hardware)
{
    if (pool->hardware) {
        return;
    }
    *pool = (BuilderPool){
        .hardware = hardware, .program = find_program(hardware), .lock = PTHREAD_MUTEX_INITIALIZER};
    const uint64_t fitting =
        MIN(machine_memory_bytes() / HOST_BYTES, hardware->memory / DEVICE_BYTES);
    pool->limit = pool->program ? MIN(MAX(fitting, 1), MAX_BUILDERS) : 0;
}

/* Returns the signal that ended it, or 0. */
static int stop(Builder *builder, double seconds)
{
    const int signal = builder->process.id ? process_stop(&builder->process, seconds) : 0;
    process_unlock(&builder->core);
    builder->has_answered = false;
    return signal;
}

void builders_close(BuilderPool *pool)
{
    for (size_t i = 0; i < MAX_BUILDERS; i++) {
        /* One that was never used has nothing to save. */
        stop(&pool->builders[i], pool->builders[i].has_answered ? EXIT_LIMIT : 0);
    }
    memory_free(pool->program);
    *pool = (BuilderPool){0};
}

/* Processes that share a cache, such as MPI's ranks, share the machine's cores through it too. */
static bool claim_core(ProcessLock *core)
{
    char machine[TEXT_SIZE];
    machine_name(machine, sizeof machine);
    const int cores = core_count();
    for (int i = 0; i < cores; i++) {
        char name[2 * TEXT_SIZE];
        snprintf(name, sizeof name, ".builder-%s-%d", machine, i);
        if (cache_try_lock(core, name)) {
            return true;
        }
    }
    return false;
}

static bool greet(const BuilderPool *pool, Builder *builder)
{
    const BuilderGreeting greeting = builder_greeting(pool->hardware);
    return process_start(&builder->process, pool->program, CLEAVE_BUILDER_ARGUMENT) &&
           process_send(&builder->process, &greeting, sizeof greeting);
}

void builders_start_early(BuilderPool *pool, const Hardware *hardware)
{
    if (hardware->type == CLEAVE_DEVICE_CPU || cache_has_programs(hardware)) {
        return;
    }
    builders_open(pool, hardware);
    for (size_t i = 0; i < MIN(pool->limit, EARLY_BUILDERS); i++) {
        Builder *builder = &pool->builders[i];
        if (!claim_core(&builder->core) || !greet(pool, builder)) {
            stop(builder, 0);
            return;
        }
        builder->state = BUILDER_IDLE;
    }
}

/* An idle builder, or the place for a new one, or NULL. The first needs no free core, so that no
 * process waits for another. */
static Builder *try_take(BuilderPool *pool, bool is_slow)
{
    Builder *idle = NULL;
    Builder *place = NULL;
    bool is_first = true;
    for (size_t i = 0; i < pool->limit; i++) {
        Builder *builder = &pool->builders[i];
        idle = builder->state == BUILDER_IDLE ? builder : idle;
        place = builder->state == BUILDER_ABSENT ? builder : place;
        is_first &= builder->state == BUILDER_ABSENT;
    }
    if (idle && (is_slow || idle->has_answered)) {
        return idle;
    }
    return place && (claim_core(&place->core) || is_first) ? place : idle;
}

static Builder *take(BuilderPool *pool, bool is_slow)
{
    pthread_mutex_lock(&pool->lock);
    pool->waiting++;
    Builder *builder = try_take(pool, is_slow);
    while (!builder && pool->limit) {
        pthread_mutex_unlock(&pool->lock);
        clock_sleep(RETRY_SECONDS);
        pthread_mutex_lock(&pool->lock);
        builder = try_take(pool, is_slow);
    }
    pool->waiting--;
    if (builder) {
        builder->state = BUILDER_BUSY;
    }
    pthread_mutex_unlock(&pool->lock);
    return builder;
}

/* One that nobody waits for ends now: it frees its core, and its driver writes out its own cache.
 */
static void give_back(BuilderPool *pool, Builder *builder)
{
    pthread_mutex_lock(&pool->lock);
    const bool stays = builder->process.id && pool->waiting;
    pthread_mutex_unlock(&pool->lock);
    if (!stays) {
        stop(builder, EXIT_LIMIT);
    }
    pthread_mutex_lock(&pool->lock);
    builder->state = stays ? BUILDER_IDLE : BUILDER_ABSENT;
    pthread_mutex_unlock(&pool->lock);
}

static bool get_ready(BuilderPool *pool, Builder *builder)
{
    ByteArray answer = {0};
    builder->has_answered =
        (builder->process.id || greet(pool, builder)) &&
        process_receive(&builder->process, &answer, START_LIMIT) == MESSAGE_RECEIVED;
    ARRAY_FREE(&answer);
    if (!builder->has_answered) {
        stop(builder, 0);
        pthread_mutex_lock(&pool->lock);
        pool->limit = 0;
        pthread_mutex_unlock(&pool->lock);
    }
    return builder->has_answered;
}

static double build_limit(const Hardware *hardware)
{
    const char *text = environment_text("CLEAVE_BUILD_SECONDS");
    const int64_t chosen = text ? strtoll(text, NULL, 10) : 0;
    const int64_t usual = hardware->type == CLEAVE_DEVICE_CPU ? CPU_BUILD_LIMIT : GPU_BUILD_LIMIT;
    return (double)(chosen > 0 ? chosen : usual);
}

static bool fail_lost(Builder *builder, MessageResult result, double limit, Error *error)
{
    const int signal = stop(builder, result == MESSAGE_LATE ? 0 : EXIT_LIMIT);
    if (result == MESSAGE_LATE) {
        return FAIL(error, CLEAVE_ERROR_DEVICE,
                    "the driver had not finished after %.0f s (CLEAVE_BUILD_SECONDS allows longer)",
                    limit);
    }
    return signal ? FAIL(error, CLEAVE_ERROR_DEVICE, "the driver crashed (signal %d)", signal)
                  : FAIL(error, CLEAVE_ERROR_DEVICE, "the driver ended the process that built it");
}

static bool build_on(Builder *builder, BuildRequest request, double limit, BuildOutput *output,
                     Error *error)
{
    const Process *process = &builder->process;
    const bool is_sent = process_send(process, request.source, strlen(request.source)) &&
                         process_send(process, request.options, strlen(request.options));
    ByteArray failure = {0};
    ByteArray *const answers[] = {&failure, &output->log, &output->binary};
    MessageResult result = is_sent ? MESSAGE_RECEIVED : MESSAGE_ENDED;
    for (size_t i = 0; result == MESSAGE_RECEIVED && i < COUNT_OF(answers); i++) {
        result = process_receive(process, answers[i], limit);
    }
    const bool ok =
        result == MESSAGE_RECEIVED
            ? !failure.count || FAIL(error, CLEAVE_ERROR_DEVICE, "%s", (const char *)failure.items)
            : fail_lost(builder, result, limit, error);
    ARRAY_FREE(&failure);
    return ok;
}

BuilderResult builders_build(BuilderPool *pool, BuildRequest request, bool is_slow,
                             BuildOutput *output, double *seconds, Error *error)
{
    Builder *builder = take(pool, is_slow);
    if (!builder) {
        return BUILDER_UNAVAILABLE;
    }
    const double start_time = clock_seconds();
    BuilderResult result = BUILDER_UNAVAILABLE;
    if (builder->has_answered || get_ready(pool, builder)) {
        const bool ok = build_on(builder, request, build_limit(pool->hardware), output, error);
        result = ok ? BUILDER_BUILT : BUILDER_FAILED;
    }
    give_back(pool, builder);
    *seconds = clock_seconds() - start_time;
    return result;
}
