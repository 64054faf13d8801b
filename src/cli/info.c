/* `cleave info`: prints a scene's counts, bounds and memory without rendering it. */
#include "cli/commands.h"
#include "cli/job.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <stdio.h>

static void print_counts(const cleave_scene_info *info)
{
    const struct {
        const char *label;
        uint64_t count;
    } rows[] = {{"Triangles", info->triangles},   {"Curves", info->curves},
                {"Points", info->points},         {"Objects", info->objects},
                {"Geometries", info->geometries}, {"Lights", info->lights},
                {"Shaders", info->shaders}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        printf("%-12s %" PRIu64 "\n", rows[i].label, rows[i].count);
    }
    const float *low = info->bounds[0];
    const float *high = info->bounds[1];
    printf("%-12s (%g, %g, %g) to (%g, %g, %g)\n", "Bounds", low[0], low[1], low[2], high[0],
           high[1], high[2]);
}

/* Preparing the scene is what reads its textures and finds the rest of its warnings. */
static bool describe(const Options *options, const RenderJob *job, cleave_error *error)
{
    cleave_scene_info info = {.size = sizeof info};
    cleave_scene_get_info(job->scene, &info);
    if (!cleave_session_inspect(job->session, job->scene, &options->render, error)) {
        return false;
    }
    cleave_stats stats = {.size = sizeof stats};
    cleave_session_stats(job->session, &stats);
    print_counts(&info);
    printf("%-12s %u x %u\n", "Picture", stats.width, stats.height);
    if (info.samples) {
        printf("%-12s %u\n", "Samples", info.samples);
    }
    printf("%-12s %s for the scene and %s for the film, on %s\n", "Memory",
           format_bytes(stats.scene_bytes).text, format_bytes(stats.film_bytes).text, stats.device);
    return true;
}

int command_info(Options *options)
{
    RenderJob job;
    cleave_error error;
    const bool ok = job_open(&job, options, &error) && describe(options, &job, &error);
    job_close(&job);
    return ok ? EXIT_DONE : report_failure(&error);
}
