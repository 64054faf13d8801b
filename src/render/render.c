/* The render loop: rounds, adaptive sampling, checkpoints, and readers of the film. */
#include "render/render.h"

#include "base/clock.h"
#include "film/adaptive.h"
#include "film/checkpoint.h"
#include "film/convert.h"
#include "film/shadow_catcher.h"
#include "render/dispatch.h"

/* About how long the first round over many tiles lasts. */
#define FIRST_TILED_SECONDS 0.5

typedef struct Deadlines {
    double end;       /* Of the time limit. */
    double next_save; /* Of the checkpoint. */
    uint64_t traced_at_save;
} Deadlines;

bool render_create(Render *render, Device *const *devices, size_t count,
                   const DeviceOptions *options, Error *error)
{
    *render = (Render){.threads = options->threads,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
    pool_initialize(&render->pool, options->interactive, options->log);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = pool_add(&render->pool, devices[i], error);
    }
    return ok;
}

void render_reset(Render *render)
{
    plan_release(&render->plan);
    film_release(&render->film);
    render->load_seconds = render->render_seconds = 0;
    render->state = CLEAVE_STATE_IDLE;
    render->film_state = (FilmProgress){0};
    render->traced_at_round_start = 0;
    render->pool.is_cancelled = false;
    render->pool.paths_traced = 0;
    render->pool.first_ray_time = 0;
}

void render_release(Render *render)
{
    render_reset(render);
    pool_release(&render->pool);
}

void render_set_state(Render *render, cleave_state state)
{
    pthread_mutex_lock(&render->lock);
    render->state = state;
    pthread_cond_broadcast(&render->changed);
    pthread_mutex_unlock(&render->lock);
}

static void lock_film(Render *render)
{
    pthread_mutex_lock(&render->lock);
    const uint64_t ticket = render->tickets_taken++;
    while (render->tickets_served != ticket) {
        pthread_cond_wait(&render->changed, &render->lock);
    }
    pthread_mutex_unlock(&render->lock);
}

static void unlock_film(Render *render)
{
    pthread_mutex_lock(&render->lock);
    render->tickets_served++;
    pthread_cond_broadcast(&render->changed);
    pthread_mutex_unlock(&render->lock);
}

static FilmProgress update_film_state(Render *render)
{
    const FilmProgress film_state = film_progress(&render->film, render->plan.samples);
    pthread_mutex_lock(&render->lock);
    render->film_state = film_state;
    render->traced_at_round_start = render->pool.paths_traced;
    pthread_mutex_unlock(&render->lock);
    return film_state;
}

bool render_prepare(Render *render, Error *error)
{
    const RenderPlan *plan = &render->plan;
    if (!film_create(&render->film, &plan->frame, render->threads, error) ||
        (plan->checkpoint && !checkpoint_load(&render->film, plan->checkpoint, error))) {
        return false;
    }
    if (render->film.has_unchecked_scene &&
        !log_warning(render->pool.log, error,
                     "%s: an earlier release began this checkpoint, and read models and pictures "
                     "otherwise, so it cannot be checked that the scene is the same",
                     plan->checkpoint)) {
        return false;
    }
    if (update_film_state(render).level) {
        log_status(render->pool.log, "Going on from sample %u of %s", render->film_state.level,
                   plan->checkpoint);
    }
    return true;
}

/* One tile stays on the devices for as long as nothing needs the film. Several take turns, with
 * twice the samples each time, so that the picture is never far from even and tiles seldom move. */
static uint32_t round_samples(const Render *render, const FilmProgress *film_state, Tile shape)
{
    const uint32_t end = MIN(film_state->next_level, adaptive_next_check(&render->film));
    double samples = MIN(end - film_state->level, FILM_BATCH);
    if ((size_t)shape.width * shape.height < film_pixel_count(&render->film)) {
        const double quick = FIRST_TILED_SECONDS * pool_paths_per_second(&render->pool);
        samples = fmin(samples, fmax(film_state->level, quick / (double)film_state->at_level));
    }
    return (uint32_t)fmax(samples, 1);
}

static bool run_round(Render *render, const Deadlines *times, Error *error)
{
    const FilmProgress *film_state = &render->film_state;
    const Tile shape =
        largest_tile(&render->film, render->plan.tile_size, pool_max_tile_pixels(&render->pool));
    const bool is_overtime = clock_seconds() >= times->end;
    const uint32_t samples = is_overtime ? 1 : round_samples(render, film_state, shape);
    const double deadline = is_overtime ? times->next_save : fmin(times->end, times->next_save);
    Round round;
    if (!round_create(&round, &render->film, film_state, samples, shape, error)) {
        return false;
    }
    const bool ok = dispatch_round(&render->pool, &round, &render->film, deadline, error);
    round_release(&round);
    if (render->pool.first_ray_time > 0) {
        render->render_seconds = clock_seconds() - render->pool.first_ray_time;
    }
    return ok;
}

static bool save(Render *render, Deadlines *times, Error *error)
{
    const uint64_t traced = render->pool.paths_traced;
    if (!render->plan.checkpoint || render->film.has_gaps || traced == times->traced_at_save) {
        return true;
    }
    const bool ok = checkpoint_save(&render->film, render->plan.checkpoint, error);
    times->traced_at_save = ok ? traced : times->traced_at_save;
    times->next_save = clock_seconds() + render->plan.checkpoint_seconds;
    return ok;
}

/* A disk that is full now may not be later, so only the last save's failure ends the render. */
static void save_if_due(Render *render, Deadlines *times)
{
    Error problem;
    if (clock_seconds() >= times->next_save && !save(render, times, &problem)) {
        log_text(render->pool.log, CLEAVE_LOG_WARNING, problem.message);
    }
}

static bool is_finished(const Render *render, const Deadlines *times)
{
    return !render->film_state.at_level ||
           (render->film_state.level && clock_seconds() >= times->end);
}

static bool run_rounds(Render *render, Deadlines *times, Error *error)
{
    while (!is_finished(render, times)) {
        if (render->pool.is_cancelled) {
            return FAIL(error, CLEAVE_ERROR_CANCELLED, "the render was cancelled");
        }
        lock_film(render);
        const bool ok = render->film_state.level == adaptive_next_check(&render->film)
                            ? adaptive_check_convergence(&render->film, render->threads, error)
                            : run_round(render, times, error);
        unlock_film(render);
        update_film_state(render);
        if (!ok) {
            return false;
        }
        save_if_due(render, times);
    }
    return true;
}

bool render_run(Render *render, const CompiledScene *compiled, Error *error)
{
    const RenderPlan *plan = &render->plan;
    const double start = clock_seconds();
    const bool is_loaded = pool_load(&render->pool, compiled, error);
    const double now = clock_seconds();
    render->load_seconds = now - start;
    if (!is_loaded) {
        return false;
    }
    render_set_state(render, CLEAVE_STATE_RENDERING);
    Deadlines times = {.end = plan->time_limit > 0 ? now + plan->time_limit : INFINITY,
                       .next_save = plan->checkpoint ? now + plan->checkpoint_seconds : INFINITY};
    const bool ok = run_rounds(render, &times, error);
    return save(render, &times, error) && ok;
}

cleave_progress render_progress(Render *render)
{
    pthread_mutex_lock(&render->lock);
    const FilmProgress film_state = render->film_state;
    const uint64_t traced = render->pool.paths_traced;
    const double left =
        fmax((double)film_state.paths_left - (double)(traced - render->traced_at_round_start), 0);
    cleave_progress progress = {.state = render->state, .seconds_left = -1};
    pthread_mutex_unlock(&render->lock);
    if (progress.state == CLEAVE_STATE_IDLE) {
        return progress;
    }
    const RenderPlan *plan = &render->plan;
    const double samples_left = ceil(left / (double)MAX(film_state.unfinished, 1));
    progress.samples = plan->samples;
    progress.samples_done = plan->samples - (uint32_t)samples_left;
    progress.fraction = 1 - left / ((double)film_pixel_count(&render->film) * plan->samples);
    if (progress.state == CLEAVE_STATE_ENDED) {
        progress.seconds = render->render_seconds;
        progress.seconds_left = 0;
    } else if (traced) {
        progress.seconds = clock_seconds() - render->pool.first_ray_time;
        progress.seconds_left = progress.seconds * left / (double)traced;
    }
    if (plan->time_limit > 0) {
        progress.fraction = fmax(progress.fraction, fmin(progress.seconds / plan->time_limit, 1));
        progress.seconds_left =
            fmin(progress.seconds_left, fmax(plan->time_limit - progress.seconds, 0));
    }
    return progress;
}

/* Ends the round early, so as not to wait long. */
static bool lock_film_to_read(Render *render, Error *error)
{
    if (!render->film.sums) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT,
                    "there is no picture: no render has been started");
    }
    render->pool.readers++;
    lock_film(render);
    render->pool.readers--;
    return true;
}

Picture *render_picture(Render *render, Error *error)
{
    if (!lock_film_to_read(render, error)) {
        return NULL;
    }
    Picture *picture = film_resolve(&render->film, &render->plan.metadata, render->threads, error);
    unlock_film(render);
    return picture;
}

/* Once they have loaded, the devices are idle whenever a reader has the film. */
static bool convert_on_device(Render *render, Conversion conversion, void *pixels)
{
    pthread_mutex_lock(&render->lock);
    const bool have_loaded = render->state > CLEAVE_STATE_LOADING;
    pthread_mutex_unlock(&render->lock);
    for (size_t i = 0; have_loaded && i < render->pool.worker_count; i++) {
        Device *device = render->pool.workers[i].device;
        Error problem;
        if (!device->functions->convert || render->pool.workers[i].has_failed) {
            continue;
        }
        if (device->functions->convert(device, conversion, render->film.sums, render->film.samples,
                                       pixels, &problem)) {
            return true;
        }
        log_text(render->pool.log, CLEAVE_LOG_DETAIL, problem.message);
    }
    return false;
}

static bool convert_film(Render *render, Conversion conversion, void *pixels, Error *error)
{
    const Film *film = &render->film;
    if (film->frame.layout.catcher_mode < CATCHER_INTO_ALPHA) {
        return convert_on_device(render, conversion, pixels) ||
               film_convert(conversion, film->sums, film->samples, pixels, render->threads, error);
    }
    int64_t *sums = catcher_composed_sums(film, error);
    conversion.stride = pass_sum_count(PASS_COMBINED);
    const bool ok =
        sums && film_convert(conversion, sums, film->samples, pixels, render->threads, error);
    memory_free(sums);
    return ok;
}

bool render_pixels(Render *render, bool to_halves, void *pixels, size_t size, Error *error)
{
    if (!lock_film_to_read(render, error)) {
        return false;
    }
    const Film *film = &render->film;
    const size_t needed = film_pixel_count(film) * (to_halves ? 8 : 4);
    const Conversion conversion = {(uint32_t)film_pixel_count(film),
                                   film->frame.layout.params.stride, film->frame.exposure,
                                   to_halves};
    bool ok = size == needed || FAIL(error, CLEAVE_ERROR_ARGUMENT,
                                     "the pixels take %zu bytes, not %zu", needed, size);
    ok = ok && convert_film(render, conversion, pixels, error);
    unlock_film(render);
    return ok;
}
