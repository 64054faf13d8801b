/* Running under MPI: rank 0 leads and writes the files, and every rank renders. */
#ifndef CLEAVE_CLI_CLUSTER_CLUSTER_H
#define CLEAVE_CLI_CLUSTER_CLUSTER_H

#include "cli/cluster/mpi_plugin.h"
#include "cli/job.h"

typedef struct Cluster {
    const MpiPlugin *mpi; /* NULL for a process on its own. */
    MpiRank rank;
    int *peers;      /* 0, 1, 2 and so on, for links to point at. */
    char device[64]; /* This rank's. */
} Cluster;

/* Joins the other ranks, if there are any, and narrows the options to this rank's own device.
 * Prints why when it fails. */
bool cluster_join(Cluster *cluster, Options *options);

/* After a failure the others may never answer, so MPI is left for mpirun to end. */
void cluster_leave(Cluster *cluster, bool succeeded);

/* On rank 0. */
bool cluster_add_servers(const Cluster *cluster, cleave_session *session, cleave_error *error);

/* On the others. */
bool cluster_serve(const Cluster *cluster, const RenderJob *job, const Options *options,
                   cleave_error *error);

#endif
