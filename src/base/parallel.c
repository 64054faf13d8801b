/* The parallel loop: threads are started for each call, and claim ranges atomically. */
#include "base/parallel.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MAX_THREADS = 1024 };

typedef struct ParallelLoop {
    RangeFunction function;
    void *context;
    size_t count;
    size_t grain;
    atomic_size_t next;
    pthread_mutex_t lock; /* Guards the two fields below. */
    size_t failed_at;
    Error *error;
} ParallelLoop;

static void record_failure(ParallelLoop *loop, size_t begin, const Error *error)
{
    loop->next = loop->count;
    pthread_mutex_lock(&loop->lock);
    if (begin < loop->failed_at) {
        loop->failed_at = begin;
        error_set(loop->error, error->status, "%s", error->message);
    }
    pthread_mutex_unlock(&loop->lock);
}

static void *run_ranges(void *argument)
{
    ParallelLoop *loop = argument;
    Error error = {0};
    for (size_t begin = atomic_fetch_add(&loop->next, loop->grain); begin < loop->count;
         begin = atomic_fetch_add(&loop->next, loop->grain)) {
        if (!loop->function(loop->context, begin, MIN(begin + loop->grain, loop->count), &error)) {
            record_failure(loop, begin, &error);
        }
    }
    return NULL;
}

bool parallel_for(int threads, size_t count, size_t grain, RangeFunction function, void *context,
                  Error *error)
{
    ParallelLoop loop = {function, context, count, MAX(grain, 1), 0, PTHREAD_MUTEX_INITIALIZER,
                         SIZE_MAX, error};
    const size_t ranges = (count + loop.grain - 1) / loop.grain;
    const size_t allowed = (size_t)(threads > 0 ? threads : core_count());
    const size_t wanted = MIN(MIN(allowed, ranges), MAX_THREADS);
    pthread_t helpers[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < wanted && !thread_start(&helpers[started], run_ranges, &loop)) {
        started++;
    }
    run_ranges(&loop);
    for (size_t i = 0; i < started; i++) {
        pthread_join(helpers[i], NULL);
    }
    pthread_mutex_destroy(&loop.lock);
    return loop.failed_at == SIZE_MAX;
}
