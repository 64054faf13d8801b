#include "cli/refine.h"

#include "cli/channel.h"
#include "cli/job.h"
#include "cli/outputs.h"

#include <math.h>

#define STEP_SECONDS 0.004
#define REPORT_SECONDS 0.1
#define DRAFT_SECONDS 0.03      /* What the first draft should take. */
#define SLOW_LOAD_SECONDS 1.0   /* Some drivers build without a word, at the first launch. */
#define FIRST_GUESS_SPEED 2.5e5 /* Paths a second. */

enum { COARSEST_DIVIDER = 16 };

/* The library tells of its slow steps, and while a device loads those are builds. */
static void note_message(void *user, cleave_log_level level, const char *message)
{
    Renderer *renderer = user;
    if (level == CLEAVE_LOG_STATUS) {
        renderer->is_building = true;
    }
    print_log(NULL, level, message);
}

bool refiner_open(Refiner *refiner, const cleave_session_options *options, cleave_error *error)
{
    *refiner = (Refiner){.options = *options};
    refiner->options.log = note_message;
    refiner->options.log_user = &refiner->chosen;
    refiner->chosen.session = session_open(&refiner->options, error);
    return refiner->chosen.session;
}

static cleave_progress progress_of(const Renderer *renderer)
{
    cleave_progress progress = {.size = sizeof progress};
    if (renderer->session) {
        cleave_session_progress(renderer->session, &progress);
    }
    return progress;
}

static bool is_loading(const Renderer *renderer)
{
    return progress_of(renderer).state == CLEAVE_STATE_LOADING;
}

bool refiner_close(Refiner *refiner)
{
    if (is_loading(&refiner->chosen)) {
        return false;
    }
    cleave_session_destroy(refiner->stand_in.session);
    cleave_session_destroy(refiner->chosen.session);
    return true;
}

void refiner_begin(Refiner *refiner, unsigned request, const Options *wanted,
                   const cleave_scene *scene)
{
    cleave_scene_info info = {.size = sizeof info};
    if (!wanted->render.width || !wanted->render.height) {
        cleave_scene_get_info(scene, &info);
    }
    refiner->width = wanted->render.width ? wanted->render.width : info.width;
    refiner->height = wanted->render.height ? wanted->render.height : info.height;
    refiner->request = request;
    refiner->wanted = wanted;
    refiner->feed = feed_begin(request, wanted->denoise && !wanted->outputs.count);
}

static void halt(Renderer *renderer)
{
    if (renderer->session) {
        cleave_session_cancel(renderer->session);
    }
    renderer->request = 0;
}

static void end_request(Refiner *refiner, const char *verdict)
{
    halt(&refiner->chosen);
    halt(&refiner->stand_in);
    channel_send("%s\t%u", verdict, refiner->request);
    refiner->request = 0;
}

/* The noisy picture is written first, so that a denoiser's failure does not lose it. */
static bool write_outputs(const Refiner *refiner, bool is_whole)
{
    if (!refiner->wanted->outputs.count) {
        return true;
    }
    cleave_error error;
    cleave_picture *picture = cleave_session_picture(refiner->current->session, &error);
    if (!picture) {
        report_failure(&error);
        return false;
    }
    const bool ok = outputs_write(refiner->wanted, picture) &&
                    (!is_whole || outputs_denoise(refiner->wanted, picture));
    cleave_picture_destroy(picture);
    return ok;
}

void refiner_cancel(Refiner *refiner)
{
    const Renderer *renderer = refiner->current;
    const bool has_picture = renderer && renderer->request == refiner->request &&
                             renderer->scale.divider == 1 && progress_of(renderer).fraction > 0;
    if (has_picture) {
        cleave_session_cancel(renderer->session);
    }
    end_request(refiner, !has_picture || write_outputs(refiner, false) ? "cancelled" : "failed");
}

/* The first draft is as coarse as it must be to appear at once, and each next one twice as fine.
 * Where restarting costs more than a step would take, the step is left out. */
static uint32_t next_divider(const Refiner *refiner, const Renderer *renderer)
{
    const uint32_t shown = refiner->feed.divider;
    if (!refiner->wanted->drafts || shown == 1) {
        return 1;
    }
    const double speed =
        renderer->paths_per_second ? renderer->paths_per_second : FIRST_GUESS_SPEED;
    const double sample_seconds = (double)refiner->width * refiner->height / speed;
    const double allowed = fmax(DRAFT_SECONDS, renderer->restart_seconds) * (shown ? 4 : 1);
    uint32_t divider = 1;
    while (divider < (shown ? shown / 2 : COARSEST_DIVIDER) &&
           sample_seconds > allowed * divider * divider) {
        divider *= 2;
    }
    return divider;
}

static bool start(Refiner *refiner, Renderer *renderer, const cleave_scene *scene,
                  cleave_error *error)
{
    const uint32_t divider = next_divider(refiner, renderer);
    cleave_render_options options = refiner->wanted->render;
    options.width = (refiner->width + divider - 1) / divider;
    options.height = (refiner->height + divider - 1) / divider;
    options.samples = divider > 1 ? 1 : options.samples;
    renderer->request = refiner->request;
    renderer->scale = (Scale){divider, options.width, options.height};
    renderer->is_building = false;
    renderer->start = now_seconds();
    const bool ok = cleave_session_start(renderer->session, scene, &options, error);
    renderer->loading_start = now_seconds();
    return ok;
}

/* A build cannot be stopped, so the chosen devices keep their render and take over when ready. */
static bool choose_renderer(Refiner *refiner, cleave_error *error)
{
    Renderer *chosen = &refiner->chosen;
    const bool is_slow =
        refiner->options.interactive && is_loading(chosen) &&
        (chosen->is_building || now_seconds() - chosen->loading_start > SLOW_LOAD_SECONDS);
    Renderer *next = is_slow ? &refiner->stand_in : chosen;
    if (!next->session) {
        cleave_session_options options = refiner->options;
        options.devices = "cpu";
        options.log_user = next;
        next->session = cleave_session_create(&options, error);
    }
    if (!is_slow) {
        halt(&refiner->stand_in);
    }
    refiner->current = next;
    return next->session;
}

static void measure(Renderer *renderer, const cleave_progress *progress)
{
    const double paths = (double)renderer->scale.width * renderer->scale.height;
    if (progress->samples_done && progress->seconds > 0) {
        renderer->paths_per_second = paths * progress->samples_done / progress->seconds;
        renderer->restart_seconds = renderer->loading_start - renderer->start;
    }
}

static void report(Refiner *refiner, const cleave_progress *progress)
{
    const double now = now_seconds();
    if (progress->state == CLEAVE_STATE_ENDED ||
        (progress->state == CLEAVE_STATE_RENDERING && now >= refiner->next_report)) {
        refiner->next_report = now + REPORT_SECONDS;
        channel_send("progress\t%u\t%.4f\t%u\t%u\t%.1f\t%s", refiner->request, progress->fraction,
                     progress->samples_done, progress->samples, progress->seconds_left,
                     refiner->current == &refiner->chosen ? "chosen" : "stand-in");
    }
}

static bool advance(Refiner *refiner, const cleave_scene *scene, cleave_error *error)
{
    Renderer *renderer = refiner->current;
    if (renderer->request != refiner->request && !is_loading(renderer) &&
        !start(refiner, renderer, scene, error)) {
        return false;
    }
    const bool has_ended = cleave_session_wait(renderer->session, STEP_SECONDS);
    if (renderer->request != refiner->request) {
        return true;
    }
    if (has_ended && !cleave_session_finish(renderer->session, error)) {
        write_outputs(refiner, false);
        return false;
    }
    cleave_progress progress = progress_of(renderer);
    if (!has_ended && progress.state == CLEAVE_STATE_ENDED) {
        return true; /* The next step finds out how. */
    }
    measure(renderer, &progress);
    const bool is_draft = renderer->scale.divider > 1;
    if (!is_draft) {
        report(refiner, &progress);
    }
    if (refiner->wanted->sends_pixels && (has_ended || !is_draft) &&
        !feed_offer(&refiner->feed, renderer->session, renderer->scale, &progress, error)) {
        return false;
    }
    if (has_ended && is_draft) {
        renderer->request = 0;
    } else if (has_ended) {
        end_request(refiner, write_outputs(refiner, true) ? "done" : "failed");
    }
    return true;
}

void refiner_step(Refiner *refiner, const cleave_scene *scene)
{
    cleave_error error;
    if (!choose_renderer(refiner, &error) || !advance(refiner, scene, &error)) {
        report_failure(&error);
        end_request(refiner, "failed");
    }
}
