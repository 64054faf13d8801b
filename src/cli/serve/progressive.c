/* Steps a served render through its drafts, its full resolution and its outputs. */
#include "cli/serve/progressive.h"

#include "cli/denoising.h"
#include "cli/job.h"
#include "cli/serve/channel.h"
#include "cli/serve/results.h"

#include <math.h>

#define STEP_SECONDS 0.004
#define REPORT_SECONDS 0.1
#define DRAFT_SECONDS 0.03      /* What the first draft should take. */
#define SLOW_LOAD_SECONDS 1.0   /* Some drivers build without a word, at the first launch. */
#define FIRST_GUESS_SPEED 2.5e5 /* Paths a second. */

enum { MAX_DIVIDER = 16 };

/* The library tells of its slow steps, and while a device loads those are builds. */
static void note_message(void *user, cleave_log_level level, const char *message)
{
    ServedSession *renderer = user;
    if (level == CLEAVE_LOG_STATUS) {
        renderer->is_building = true;
    }
    print_log(NULL, level, message);
}

bool progressive_open(ProgressiveRender *progressive, const cleave_session_options *options,
                      cleave_error *error)
{
    *progressive = (ProgressiveRender){.options = *options};
    progressive->options.log = note_message;
    progressive->options.log_user = &progressive->chosen;
    progressive->chosen.session = session_open(&progressive->options, error);
    return progressive->chosen.session;
}

static cleave_progress progress_of(const ServedSession *renderer)
{
    cleave_progress progress = {.size = sizeof progress};
    if (renderer->session) {
        cleave_session_progress(renderer->session, &progress);
    }
    return progress;
}

static bool is_loading(const ServedSession *renderer)
{
    return progress_of(renderer).state == CLEAVE_STATE_LOADING;
}

bool progressive_close(ProgressiveRender *progressive)
{
    if (is_loading(&progressive->chosen)) {
        return false;
    }
    cleave_session_destroy(progressive->fallback.session);
    cleave_session_destroy(progressive->chosen.session);
    return true;
}

bool progressive_begin(ProgressiveRender *progressive, unsigned request, const Options *wanted,
                       const cleave_scene *scene, cleave_error *error)
{
    cleave_scene_info info = {.size = sizeof info};
    if (!wanted->render.width || !wanted->render.height) {
        cleave_scene_get_info(scene, &info);
    }
    progressive->width = wanted->render.width ? wanted->render.width : info.width;
    progressive->height = wanted->render.height ? wanted->render.height : info.height;
    if (!denoising_prepare(wanted, &progressive->options, progressive->width, progressive->height,
                           error)) {
        return false;
    }
    progressive->request = request;
    progressive->wanted = wanted;
    progressive->start = now_seconds();
    progressive->updates = updates_begin(request, wanted);
    return true;
}

static void halt(ServedSession *renderer)
{
    if (renderer->session) {
        cleave_session_cancel(renderer->session);
    }
    renderer->request = 0;
}

static void end_request(ProgressiveRender *progressive, const char *outcome)
{
    halt(&progressive->chosen);
    halt(&progressive->fallback);
    channel_send("%s\t%u", outcome, progressive->request);
    progressive->request = 0;
}

static bool deliver(const ProgressiveRender *progressive, bool is_whole)
{
    Delivery delivery = {progressive->request, progressive->wanted, progressive->current->session,
                         progressive->start, 0};
    return results_deliver(&delivery, is_whole);
}

void progressive_cancel(ProgressiveRender *progressive)
{
    const ServedSession *renderer = progressive->current;
    const bool has_picture = renderer && renderer->request == progressive->request &&
                             renderer->scale.divider == 1 && progress_of(renderer).fraction > 0;
    if (has_picture) {
        cleave_session_cancel(renderer->session);
    }
    end_request(progressive, !has_picture || deliver(progressive, false) ? "cancelled" : "failed");
}

/* The first draft is as coarse as it must be to appear at once, and each next one twice as fine.
 * Where restarting costs more than a step would take, the step is left out. */
static uint32_t next_divider(const ProgressiveRender *progressive, const ServedSession *renderer)
{
    const uint32_t shown = progressive->updates.divider;
    if (!progressive->wanted->drafts || shown == 1) {
        return 1;
    }
    const double speed =
        renderer->paths_per_second ? renderer->paths_per_second : FIRST_GUESS_SPEED;
    const double sample_seconds = (double)progressive->width * progressive->height / speed;
    const double allowed = fmax(DRAFT_SECONDS, renderer->restart_seconds) * (shown ? 4 : 1);
    uint32_t divider = 1;
    while (divider < (shown ? shown / 2 : MAX_DIVIDER) &&
           sample_seconds > allowed * divider * divider) {
        divider *= 2;
    }
    return divider;
}

static bool start(ProgressiveRender *progressive, ServedSession *renderer,
                  const cleave_scene *scene, cleave_error *error)
{
    const uint32_t divider = next_divider(progressive, renderer);
    cleave_render_options options = progressive->wanted->render;
    options.width = (progressive->width + divider - 1) / divider;
    options.height = (progressive->height + divider - 1) / divider;
    options.samples = divider > 1 ? 1 : options.samples;
    renderer->request = progressive->request;
    renderer->scale = (DraftScale){divider, options.width, options.height};
    renderer->is_building = false;
    renderer->start = now_seconds();
    const bool ok = cleave_session_start(renderer->session, scene, &options, error);
    renderer->loading_start = now_seconds();
    return ok;
}

/* A build cannot be stopped, so the chosen devices keep their render and take over when ready. */
static bool choose_renderer(ProgressiveRender *progressive, cleave_error *error)
{
    ServedSession *chosen = &progressive->chosen;
    const bool is_slow =
        progressive->options.interactive && is_loading(chosen) &&
        (chosen->is_building || now_seconds() - chosen->loading_start > SLOW_LOAD_SECONDS);
    ServedSession *next = is_slow ? &progressive->fallback : chosen;
    if (!next->session) {
        cleave_session_options options = progressive->options;
        options.devices = "cpu";
        options.log_user = next;
        next->session = cleave_session_create(&options, error);
    }
    if (!is_slow) {
        halt(&progressive->fallback);
    }
    progressive->current = next;
    return next->session;
}

static void measure(ServedSession *renderer, const cleave_progress *progress)
{
    const double paths = (double)renderer->scale.width * renderer->scale.height;
    if (progress->samples_done && progress->seconds > 0) {
        renderer->paths_per_second = paths * progress->samples_done / progress->seconds;
        renderer->restart_seconds = renderer->loading_start - renderer->start;
    }
}

static void report(ProgressiveRender *progressive, const cleave_progress *progress)
{
    const double now = now_seconds();
    if (progress->state == CLEAVE_STATE_ENDED ||
        (progress->state == CLEAVE_STATE_RENDERING && now >= progressive->next_report)) {
        progressive->next_report = now + REPORT_SECONDS;
        channel_send("progress\t%u\t%.4f\t%u\t%u\t%.1f\t%s", progressive->request,
                     progress->fraction, progress->samples_done, progress->samples,
                     progress->seconds_left,
                     progressive->current == &progressive->chosen ? "chosen" : "stand-in");
    }
}

static bool advance(ProgressiveRender *progressive, const cleave_scene *scene, cleave_error *error)
{
    ServedSession *renderer = progressive->current;
    if (renderer->request != progressive->request && !is_loading(renderer) &&
        !start(progressive, renderer, scene, error)) {
        return false;
    }
    const bool has_ended = cleave_session_wait(renderer->session, STEP_SECONDS);
    if (renderer->request != progressive->request) {
        return true;
    }
    if (has_ended && !cleave_session_finish(renderer->session, error)) {
        deliver(progressive, false);
        return false;
    }
    cleave_progress progress = progress_of(renderer);
    if (!has_ended && progress.state == CLEAVE_STATE_ENDED) {
        return true; /* The next step finds out how. */
    }
    measure(renderer, &progress);
    const bool is_draft = renderer->scale.divider > 1;
    if (!is_draft) {
        report(progressive, &progress);
    }
    if (progressive->wanted->sends_pixels && (has_ended || !is_draft) &&
        !updates_offer(&progressive->updates, renderer->session, renderer->scale, &progress,
                       error)) {
        return false;
    }
    if (has_ended && is_draft) {
        renderer->request = 0;
    } else if (has_ended) {
        end_request(progressive, deliver(progressive, true) ? "done" : "failed");
    }
    return true;
}

void progressive_step(ProgressiveRender *progressive, const cleave_scene *scene)
{
    cleave_error error;
    if (!choose_renderer(progressive, &error) || !advance(progressive, scene, &error)) {
        report_failure(&error);
        end_request(progressive, "failed");
    }
}
