/* MPI lives in a module that the program opens only when it was started by mpirun, so that users
 * of one machine need not install it. */
#ifndef CLEAVE_CLI_CLUSTER_MPI_PLUGIN_H
#define CLEAVE_CLI_CLUSTER_MPI_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>

#define MPI_PLUGIN_FILE "libcleave-mpi.so"
#define MPI_PLUGIN_SYMBOL "cleave_mpi_plugin"

typedef struct MpiRank {
    int index, count;
    int index_on_host;
} MpiRank;

typedef struct MpiPlugin {
    bool (*start)(MpiRank *rank);
    void (*stop)(void);
    /* For a cleave_link, whose `user` points at the other side's rank. */
    bool (*send)(void *peer, const void *bytes, size_t count);
    bool (*receive)(void *peer, void *bytes, size_t count);
} MpiPlugin;

#endif
