/* `cleave render` and `cleave bake`: renders each frame and writes its files. */
#include "base/filesystem.h"
#include "cli/blend.h"
#include "cli/cluster/cluster.h"
#include "cli/commands.h"
#include "cli/denoising.h"
#include "cli/frames.h"
#include "cli/monitor.h"
#include "cli/output_check.h"
#include "cli/outputs.h"
#include "cli/stats.h"
#include "cli/terminal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not NAME.png, which is often the model's texture. */
static const char *default_output(const char *scene, const char *ending)
{
    static char path[PATH_BYTES];
    const char *name = scene + path_folder_length(scene);
    const char *dot = strrchr(name, '.');
    const size_t length = dot ? (size_t)(dot - name) : strlen(name);
    snprintf(path, sizeof path, "%.*s-%s.png", (int)length, name, ending);
    return path;
}

static bool write_pictures(const Options *options, cleave_session *session)
{
    cleave_error error;
    cleave_picture *picture = cleave_session_region_picture(session, NULL, &error);
    if (!picture) {
        report_failure(&error);
        return false;
    }
    const bool ok = outputs_write(options, picture) &&
                    (interrupt_signal() || outputs_denoise(options, picture));
    write_preview(picture, options);
    cleave_picture_destroy(picture);
    return ok;
}

/* Returns the exit status that the way it ended calls for. */
static int report_ending(cleave_session *session, const cleave_stats *stats)
{
    cleave_error error;
    if (cleave_session_finish(session, &error)) {
        print_status("Rendered %u x %u pixels with %u samples in %s on %s", stats->width,
                     stats->height, stats->samples, format_seconds(stats->render_seconds).text,
                     stats->device);
        return EXIT_DONE;
    }
    if (error.status == CLEAVE_ERROR_CANCELLED) {
        print_error("interrupted at sample %u", stats->samples);
        return EXIT_SIGNAL + interrupt_signal();
    }
    report_failure(&error);
    return EXIT_FAILED;
}

static int render_job(const Options *options, const RenderJob *job, double start)
{
    cleave_error error;
    if (!denoising_prepare(options, &options->session, options->render.width,
                           options->render.height, &error) ||
        !cleave_session_start(job->session, job->scene, &options->render, &error)) {
        return report_failure(&error);
    }
    catch_interrupts();
    monitor_render(job->session, options);
    cleave_stats stats = {.size = sizeof stats};
    cleave_session_stats(job->session, &stats);
    const int status = report_ending(job->session, &stats);
    if (!stats.paths) {
        return status;
    }
    const double writing = now_seconds();
    bool ok = write_pictures(options, job->session);
    const double end = now_seconds();
    if (options->stats) {
        const CommandTimes times = {job->load_seconds, end - writing, end - start};
        ok &= stats_write(options->stats, &stats, &times);
    }
    if (options->session.profile) {
        print_profile(job->session);
    }
    if (status == EXIT_DONE && options->denoise && interrupt_signal()) {
        print_error("interrupted, so the picture may not be denoised");
        return EXIT_SIGNAL + interrupt_signal();
    }
    return ok ? status : EXIT_FAILED;
}

/* The job is opened only once the first frame's outputs are known to be writable. */
static int render_frame(const Options *options, int number, const Cluster *cluster, RenderJob *job,
                        double start)
{
    const int status = outputs_check(options);
    if (status != EXIT_DONE) {
        return status;
    }
    cleave_error error;
    job->load_seconds = 0;
    if (options->frames.is_given && needs_blender(options->inputs.items[0])) {
        job_close(job); /* An export holds only one frame. */
        *job = (RenderJob){0};
    }
    const bool is_open = job->session || (job_open(job, options, &error) &&
                                          cluster_add_servers(cluster, job->session, &error));
    if (!is_open || !frame_pose(job->scene, options, number, &error)) {
        return report_failure(&error);
    }
    const int clash = outputs_check_scene(options, job->scene);
    return clash == EXIT_DONE ? render_job(options, job, start) : clash;
}

static int lead(const Options *options, const Cluster *cluster, double start)
{
    if (options->command == COMMAND_RENDER && cluster->rank.count <= 1 &&
        needs_blender(options->inputs.items[0])) {
        const int outcome = render_blend(options);
        if (outcome != BLEND_DECLINED) {
            return outcome;
        }
    }
    const FrameRange range = frames_wanted(options);
    RenderJob job = {0};
    int status = EXIT_DONE;
    for (int number = range.first; status == EXIT_DONE; number++) {
        FrameOptions frame;
        status = frame_create(&frame, options, number)
                     ? render_frame(&frame.options, number, cluster, &job, start)
                     : EXIT_FAILED;
        frame_release(&frame);
        if (number == range.last) {
            break;
        }
        status =
            status == EXIT_DONE && interrupt_signal() ? EXIT_SIGNAL + interrupt_signal() : status;
        start = now_seconds();
    }
    job_close(&job);
    return status;
}

/* A signal is left to the leader, which needs this rank's film to save. */
static int serve(Options *options, const Cluster *cluster)
{
    terminal_set_quiet(true);
    RenderJob job;
    cleave_error error;
    bool ok = job_open(&job, options, &error) &&
              frame_pose(job.scene, options, frames_wanted(options).first, &error);
    catch_interrupts();
    ok = ok && cluster_serve(cluster, &job, options, &error);
    job_close(&job);
    return ok ? EXIT_DONE : report_failure(&error);
}

/* Adds what the flags imply. The caller frees `passes`. */
static bool complete_options(Options *options, char **passes)
{
    cleave_render_options *render = &options->render;
    if (options->command == COMMAND_BAKE && !render->bake) {
        render->bake = "combined";
    }
    if (!options->outputs.count) {
        options->outputs.items[options->outputs.count++] =
            default_output(options->inputs.items[0], render->bake ? "bake" : "render");
    }
    if (options->denoise && !render->bake) {
        const char *wanted = render->passes ? render->passes : "";
        const size_t size = sizeof CLEAVE_DENOISING_PASSES "," + strlen(wanted);
        if (!(*passes = malloc(size))) {
            return false;
        }
        snprintf(*passes, size, "%s%s", denoising_guides(options), wanted);
        render->passes = *passes;
    }
    return true;
}

int command_render(Options *options)
{
    const double start = now_seconds();
    char *passes = NULL;
    if (!complete_options(options, &passes)) {
        print_error("out of memory");
        return EXIT_FAILED;
    }
    Cluster cluster;
    int status = EXIT_FAILED;
    const FrameRange range = frames_wanted(options);
    const bool has_joined = cluster_join(&cluster, options);
    if (has_joined && cluster.rank.count > 1 && range.first < range.last) {
        print_error("MPI shares one frame; for an animation, give each machine its own --frames");
        status = EXIT_USAGE;
    } else if (has_joined) {
        status = cluster.rank.index ? serve(options, &cluster) : lead(options, &cluster, start);
    }
    cluster_leave(&cluster, status == EXIT_DONE);
    free(passes);
    return status;
}
