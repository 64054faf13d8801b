/* Joins an MPI job, gives each rank a device, and links the ranks to the leader. */
#include "cli/cluster/cluster.h"

#include "base/environment.h"
#include "base/library.h"
#include "cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool was_started_by_mpirun(void)
{
    const char *ranks = environment_text("OMPI_COMM_WORLD_SIZE");
    return ranks && strtoll(ranks, NULL, 10) > 1;
}

/* MPI's own modules need its symbols to be global. */
static const MpiPlugin *open_plugin(void)
{
    Error cause = {.message = "the module is not Cleave's"};
    void *library = library_open_global(MPI_PLUGIN_FILE, &cause);
    const MpiPlugin *plugin = library ? library_symbol(library, MPI_PLUGIN_SYMBOL) : NULL;
    if (!plugin) {
        print_error("cannot use MPI (%s). Build Cleave where Open MPI's headers are installed, or "
                    "split the frame with --sample-offset and cleave merge",
                    cause.message);
    }
    return plugin;
}

static void take_nth_name(Cluster *cluster, const char *names)
{
    int count = 1;
    for (const char *comma = strchr(names, ','); comma; comma = strchr(comma + 1, ',')) {
        count++;
    }
    for (int skipped = 0; skipped < cluster->rank.index_on_host % count; skipped++) {
        names += strcspn(names, ",") + 1;
    }
    snprintf(cluster->device, sizeof cluster->device, "%.*s", (int)strcspn(names, ","), names);
}

static void take_nth_gpu(Cluster *cluster)
{
    cleave_device_list *list = cleave_device_list_create(NULL);
    const int count = (int)gpu_count(list);
    if (count) {
        snprintf(cluster->device, sizeof cluster->device, "%s",
                 gpu_at(list, (size_t)(cluster->rank.index_on_host % count))->id);
    }
    cleave_device_list_destroy(list);
}

/* The ranks on a host take its GPUs in turn, or else the devices that are listed. */
static void choose_device(Cluster *cluster, Options *options)
{
    const char *names =
        options->session.devices ? options->session.devices : environment_text("CLEAVE_DEVICE");
    if (!names || !*names || strcasecmp(names, "opencl") == 0 || is_cycles_gpu(names)) {
        take_nth_gpu(cluster);
    } else {
        take_nth_name(cluster, names);
    }
    options->session.devices = *cluster->device ? cluster->device : options->session.devices;
}

bool cluster_join(Cluster *cluster, Options *options)
{
    *cluster = (Cluster){.rank.count = 1};
    if (!options->mpi && !was_started_by_mpirun()) {
        return true;
    }
    cluster->mpi = open_plugin();
    if (!cluster->mpi) {
        return false;
    }
    if (!cluster->mpi->start(&cluster->rank) ||
        !(cluster->peers = calloc((size_t)cluster->rank.count, sizeof(int)))) {
        print_error("cannot start MPI");
        return false;
    }
    for (int i = 0; i < cluster->rank.count; i++) {
        cluster->peers[i] = i;
    }
    choose_device(cluster, options);
    return true;
}

void cluster_leave(Cluster *cluster, bool succeeded)
{
    if (cluster->mpi && succeeded) {
        cluster->mpi->stop();
    }
    free(cluster->peers);
}

static cleave_link link_to(const Cluster *cluster, int rank)
{
    return (cleave_link){sizeof(cleave_link), cluster->mpi->send, cluster->mpi->receive,
                         &cluster->peers[rank]};
}

bool cluster_add_servers(const Cluster *cluster, cleave_session *session, cleave_error *error)
{
    bool ok = true;
    for (int rank = 1; ok && rank < cluster->rank.count; rank++) {
        const cleave_link link = link_to(cluster, rank);
        ok = cleave_session_add_server(session, &link, error);
    }
    return ok;
}

bool cluster_serve(const Cluster *cluster, const RenderJob *job, const Options *options,
                   cleave_error *error)
{
    const cleave_link link = link_to(cluster, 0);
    return cleave_session_serve(job->session, job->scene, &options->render, &link, error);
}
