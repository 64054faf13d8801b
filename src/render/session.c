/* The public functions that create a session and start, await and cancel its renders. */
#include "render/session.h"

#include "base/clock.h"
#include "base/machine.h"
#include "base/sized.h"

#include <string.h>
#include <time.h>

cleave_session *cleave_session_create(const cleave_session_options *options, cleave_error *error)
{
    cleave_session_options checked;
    if (!sized_read(&checked, sizeof checked, options, error)) {
        return NULL;
    }
    if (checked.threads < 0 || (unsigned)checked.kernel > CLEAVE_KERNEL_MEGA ||
        (unsigned)checked.layout > CLEAVE_LAYOUT_AOS) {
        error_set(error, CLEAVE_ERROR_ARGUMENT, "threads, kernel or layout is out of range");
        return NULL;
    }
    Session *session = NEW(Session, 1, error);
    if (!session) {
        return NULL;
    }
    session->log = (Log){checked.log, checked.log_user, checked.strict};
    session->options = (DeviceOptions){.threads = checked.threads,
                                       .kernel = (int)checked.kernel,
                                       .layout = (int)checked.layout,
                                       .memory_limit = checked.memory_limit,
                                       .interactive = checked.interactive,
                                       .profile = checked.profile,
                                       .log = &session->log};
    session->is_animation = checked.animation;
    DeviceArray *devices = &session->devices;
    session->ocio_config = checked.ocio_config ? string_copy(checked.ocio_config, error) : NULL;
    if ((checked.ocio_config && !session->ocio_config) ||
        !devices_open(checked.devices, &session->options, devices, error) ||
        !render_create(&session->render, devices->items, devices->count, &session->options,
                       error)) {
        cleave_session_destroy(session);
        return NULL;
    }
    session->own_devices = devices->count;
    session->may_use_cpu =
        devices_are_unnamed(checked.devices) && devices->items[0]->builds_programs;
    return session;
}

static void join(Session *session)
{
    if (session->has_thread) {
        pthread_join(session->thread, NULL);
        session->has_thread = false;
    }
}

void cleave_session_destroy(cleave_session *session)
{
    if (!session) {
        return;
    }
    cleave_session_cancel(session);
    join(session);
    render_release(&session->render);
    devices_close(&session->devices);
    compiled_release(&session->compiled);
    memory_free(session->ocio_config);
    memory_free(session);
}

BuildCounters session_count_builds(const Session *session)
{
    BuildCounters count = {0};
    for (size_t i = 0; i < session->devices.count; i++) {
        const DeviceStats *stats = &session->devices.items[i]->stats;
        count.seconds = fmax(count.seconds, stats->compile_seconds);
        count.early_seconds = fmax(count.early_seconds, stats->early_seconds);
        count.built += stats->programs_built;
        count.uploaded_bytes += stats->uploaded_bytes;
        count.cached += stats->programs_cached;
    }
    return count;
}

static bool prepare(Session *session, const Scene *scene, const cleave_render_options *options,
                    bool with_film, Error *error)
{
    if (!session || !scene) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "a session and a scene are needed");
    }
    const double start = clock_seconds();
    Render *render = &session->render;
    cleave_session_cancel(session);
    join(session);
    render_reset(render);
    session->builds_before = session_count_builds(session);
    session->device_names[0] = session->kernel_names[0] = 0;

    const bool ok = plan_create(&render->plan, scene, options, &session->log, error) &&
                    session_compile(session, scene, with_film, error) &&
                    (!with_film || render_prepare(render, error));
    if (!ok) {
        render_reset(render);
    }
    session->prepare_seconds = clock_seconds() - start;
    return ok;
}

/* Only while loading: until that has ended, no other thread touches the devices. */
static bool replace_gpu_with_cpu(Session *session)
{
    Render *render = &session->render;
    if (!session->may_use_cpu || session->error.status != CLEAVE_ERROR_DEVICE ||
        render->state != CLEAVE_STATE_LOADING) {
        return false;
    }
    Device *cpu = cpu_device_create(&session->options, NULL);
    if (!cpu) {
        return false;
    }
    error_prefix(&session->error, "rendering on the CPU instead: ");
    log_text(&session->log, CLEAVE_LOG_WARNING, session->error.message);
    Device *gpu = session->devices.items[0];
    cpu->stats.compile_seconds = gpu->stats.compile_seconds;
    cpu->stats.early_seconds = gpu->stats.early_seconds;
    gpu->functions->destroy(gpu);
    session->devices.items[0] = render->pool.workers[0].device = cpu;
    session->builds_before = (BuildCounters){.seconds = session->builds_before.seconds,
                                             .early_seconds = session->builds_before.early_seconds};
    session->may_use_cpu = false;
    return true;
}

static void *run(void *argument)
{
    Session *session = argument;
    do {
        session->succeeded = render_run(&session->render, &session->compiled, &session->error);
    } while (!session->succeeded && replace_gpu_with_cpu(session));
    render_set_state(&session->render, CLEAVE_STATE_ENDED);
    return NULL;
}

bool cleave_session_start(cleave_session *session, const cleave_scene *scene,
                          const cleave_render_options *options, cleave_error *error)
{
    if (!prepare(session, scene, options, true, error)) {
        return false;
    }
    render_set_state(&session->render, CLEAVE_STATE_LOADING);
    const int problem = thread_start(&session->thread, run, session);
    if (problem) {
        render_reset(&session->render);
        return FAIL(error, CLEAVE_ERROR_MEMORY, "cannot start a thread: %s", strerror(problem));
    }
    session->has_thread = true;
    return true;
}

bool cleave_session_inspect(cleave_session *session, const cleave_scene *scene,
                            const cleave_render_options *options, cleave_error *error)
{
    return prepare(session, scene, options, false, error);
}

static bool is_running(const Render *render)
{
    return render->state == CLEAVE_STATE_LOADING || render->state == CLEAVE_STATE_RENDERING;
}

/* Condition variables count on the calendar's clock. */
static struct timespec time_after(double seconds)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const double then = (double)now.tv_nsec * 1e-9 + fmin(fmax(seconds, 0), 1e9);
    return (struct timespec){now.tv_sec + (time_t)then,
                             (int32_t)((then - floor(then)) * 999999999)};
}

bool cleave_session_wait(cleave_session *session, double seconds)
{
    Render *render = &session->render;
    const struct timespec end = time_after(seconds);
    pthread_mutex_lock(&render->lock);
    int timed_out = 0;
    while (is_running(render) && !timed_out) {
        timed_out = pthread_cond_timedwait(&render->changed, &render->lock, &end);
    }
    const bool has_ended = !is_running(render);
    pthread_mutex_unlock(&render->lock);
    return has_ended;
}

bool cleave_session_finish(cleave_session *session, cleave_error *error)
{
    join(session);
    if (session->render.state == CLEAVE_STATE_IDLE) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "no render has been started");
    }
    return session->succeeded || FAIL(error, session->error.status, "%s", session->error.message);
}

void cleave_session_cancel(cleave_session *session)
{
    session->render.pool.is_cancelled = true;
}

cleave_picture *cleave_session_picture(cleave_session *session, cleave_error *error)
{
    return render_picture(&session->render, error);
}

static bool choose_passes(const char *names, PassSet *passes, Error *error)
{
    *passes = names ? 0 : ALL_PASSES;
    return passes_parse(names, passes, error);
}

cleave_picture *cleave_session_region_picture(cleave_session *session, const char *passes,
                                              cleave_error *error)
{
    PassSet chosen = 0;
    return choose_passes(passes, &chosen, error)
               ? render_region_picture(&session->render, chosen, error)
               : NULL;
}

bool cleave_session_take_band(cleave_session *session, const char *passes, cleave_picture **band,
                              cleave_error *error)
{
    PassSet chosen = 0;
    *band = NULL;
    join(session);
    return choose_passes(passes, &chosen, error) &&
           render_take_band(&session->render, chosen, band, error);
}

bool cleave_session_pixels(cleave_session *session, cleave_pixel_format format, void *pixels,
                           size_t size, cleave_error *error)
{
    if (!pixels || (unsigned)format > CLEAVE_PIXELS_HALVES) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "a known format and room for pixels are needed");
    }
    return render_pixels(&session->render, format == CLEAVE_PIXELS_HALVES, pixels, size, error);
}
