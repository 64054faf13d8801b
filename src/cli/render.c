#include "cli/commands.h"
#include "cli/job.h"
#include "cli/outputs.h"
#include "cli/stats.h"
#include "cli/terminal.h"
#include "cli/watch.h"

#include <limits.h>
#include <string.h>

/* Not NAME.png, which is often the model's texture. */
static const char *default_output(const char *scene)
{
    static char path[PATH_MAX];
    const char *slash = strrchr(scene, '/');
    const char *name = slash ? slash + 1 : scene;
    const char *dot = strrchr(name, '.');
    const size_t length = dot ? (size_t)(dot - name) : strlen(name);
    snprintf(path, sizeof path, "%.*s-render.png", (int)length, name);
    return path;
}

static bool write_pictures(const Options *options, cleave_session *session)
{
    cleave_error error;
    cleave_picture *picture = cleave_session_picture(session, &error);
    if (!picture) {
        report_failure(&error);
        return false;
    }
    const bool ok = outputs_write(options, picture);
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
                     stats->height, stats->samples, phrase_seconds(stats->render_seconds).text,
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

static int render_job(const Options *options, const Job *job, double start)
{
    cleave_error error;
    if (!cleave_session_start(job->session, job->scene, &options->render, &error)) {
        return report_failure(&error);
    }
    catch_interrupts();
    watch_render(job->session, options);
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
        const Times times = {job->load_seconds, end - writing, end - start};
        ok &= stats_write(options->stats, &stats, &times);
    }
    if (options->session.profile) {
        print_profile(job->session);
    }
    return ok ? status : EXIT_FAILED;
}

int command_render(Options *options)
{
    const double start = now_seconds();
    if (!options->outputs.count) {
        options->outputs.items[options->outputs.count++] = default_output(options->inputs.items[0]);
    }
    int status = outputs_check(options);
    if (status == EXIT_DONE) {
        Job job;
        cleave_error error;
        status = job_open(&job, options, &error) ? render_job(options, &job, start)
                                                 : report_failure(&error);
        job_close(&job);
    }
    return status;
}
