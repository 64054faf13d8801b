/* The loadable module that sends and receives bytes over MPI.
 *
 * Calls are made one at a time, which every build of MPI allows. Its blocking calls spin a core
 * that could be rendering, so transfers are started and then polled, ever more slowly. */
#include "cli/cluster/mpi_plugin.h"

#include <cleave/common.h>

#include <mpi.h>
#include <pthread.h>
#include <time.h>

enum { CHUNK_BYTES = 1 << 30, POLLS_PER_SLEEP = 32, MAX_SLEEP_NANOSECONDS = 1000000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool start(MpiRank *rank)
{
    int threading = 0;
    MPI_Comm host = MPI_COMM_NULL;
    return MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &threading) == MPI_SUCCESS &&
           threading >= MPI_THREAD_SERIALIZED &&
           MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN) == MPI_SUCCESS &&
           MPI_Comm_rank(MPI_COMM_WORLD, &rank->index) == MPI_SUCCESS &&
           MPI_Comm_size(MPI_COMM_WORLD, &rank->count) == MPI_SUCCESS &&
           MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host) ==
               MPI_SUCCESS &&
           MPI_Comm_rank(host, &rank->index_on_host) == MPI_SUCCESS &&
           MPI_Comm_free(&host) == MPI_SUCCESS;
}

static void stop(void)
{
    MPI_Finalize();
}

/* Called with the lock held, which it lets go of between polls. */
static bool poll_until_done(MPI_Request *request)
{
    struct timespec nap = {0, 10000};
    for (int polls = 1;; polls++) {
        int is_done = 0;
        const int result = MPI_Request_get_status(*request, &is_done, MPI_STATUS_IGNORE);
        if (is_done || result != MPI_SUCCESS) {
            return is_done;
        }
        if (polls % POLLS_PER_SLEEP == 0) {
            pthread_mutex_unlock(&lock);
            nanosleep(&nap, NULL);
            nap.tv_nsec += nap.tv_nsec < MAX_SLEEP_NANOSECONDS ? nap.tv_nsec / 8 : 0;
            pthread_mutex_lock(&lock);
        }
    }
}

/* One of `source` and `target` is NULL. MPI counts bytes in an int. */
static bool transfer(int peer, const char *source, char *target, size_t count)
{
    bool ok = true;
    pthread_mutex_lock(&lock);
    for (size_t at = 0; ok && at < count; at += CHUNK_BYTES) {
        const int size = (int)(count - at < CHUNK_BYTES ? count - at : CHUNK_BYTES);
        MPI_Request request = MPI_REQUEST_NULL;
        const int result =
            source ? MPI_Isend(source + at, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &request)
                   : MPI_Irecv(target + at, size, MPI_BYTE, peer, 0, MPI_COMM_WORLD, &request);
        ok = result == MPI_SUCCESS && poll_until_done(&request);
        ok = MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS && ok;
    }
    pthread_mutex_unlock(&lock);
    return ok;
}

static bool send_bytes(void *peer, const void *bytes, size_t count)
{
    return transfer(*(const int *)peer, bytes, NULL, count);
}

static bool receive_bytes(void *peer, void *bytes, size_t count)
{
    return transfer(*(const int *)peer, NULL, bytes, count);
}

CLEAVE_API const MpiPlugin cleave_mpi_plugin = {start, stop, send_bytes, receive_bytes};
