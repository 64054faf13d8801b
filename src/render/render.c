/* The render loop: rounds, adaptive sampling, checkpoints and progress. */
#include "render/render.h"

#include "base/clock.h"
#include "film/adaptive.h"
#include "film/checkpoint.h"
#include "render/dispatch.h"

#include <string.h>

/* About how long the first round over many tiles lasts. */
#define FIRST_TILED_SECONDS 0.5

enum { SPARING_PIXELS_A_THREAD = 1 << 14 };

typedef struct Deadlines {
    double end;       /* Of the time limit. */
    double next_save; /* Of the checkpoint. */
    uint64_t traced_at_save;
} Deadlines;

bool render_create(Render *render, Device *const *devices, size_t count,
                   const DeviceOptions *options, Error *error)
{
    *render = (Render){.threads = options->threads,
                       .is_interactive = options->interactive,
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

void render_lock_film(Render *render)
{
    pthread_mutex_lock(&render->lock);
    const uint64_t ticket = render->tickets_taken++;
    while (render->tickets_served != ticket) {
        pthread_cond_wait(&render->changed, &render->lock);
    }
    pthread_mutex_unlock(&render->lock);
}

void render_unlock_film(Render *render)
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

static bool warn_of_untimed_pixels(const Render *render, Error *error)
{
    const bool is_timed = passes_have(render->plan.frame.layout.passes, PASS_RENDER_TIME);
    for (size_t i = 0; is_timed && i < render->pool.worker_count; i++) {
        const DeviceStats *device = &render->pool.workers[i].device->stats;
        if (!strcmp(device->kernel, "split") || !strcmp(device->kernel, "mega")) {
            return log_warning(
                render->pool.log, error,
                "the Render Time pass leaves out the work of %s, since OpenCL cannot "
                "time single pixels",
                device->name);
        }
    }
    return true;
}

bool render_prepare(Render *render, Error *error)
{
    const RenderPlan *plan = &render->plan;
    if (!warn_of_untimed_pixels(render, error) ||
        !film_create(&render->film, &plan->frame, render->threads, error) ||
        (plan->checkpoint && !checkpoint_load(&render->film, plan->checkpoint, error))) {
        return false;
    }
    if (render->film.is_inherited && render->film.stored_scene.hash != plan->frame.scene.hash &&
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

/* Whoever pages textures on a CPU is short of memory, and small tiles spare that device a second
 * copy of the film. A picture that may end at any moment is better refined evenly. */
static size_t tile_pixels(const Render *render)
{
    const DevicePool *pool = &render->pool;
    const Device *device = pool->workers[0].device;
    const bool is_sparing = pool->worker_count == 1 && pool->workers[0].front != device &&
                            !device->builds_programs && !render->is_interactive &&
                            render->plan.time_limit <= 0;
    return MIN(pool_max_tile_pixels(pool),
               is_sparing ? (size_t)device->host_threads * SPARING_PIXELS_A_THREAD : SIZE_MAX);
}

static bool run_round(Render *render, const Deadlines *times, Error *error)
{
    const FilmProgress *film_state = &render->film_state;
    const Tile shape = largest_tile(&render->film, render->plan.tile_size, tile_pixels(render));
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
        render_lock_film(render);
        const bool ok = render->film_state.level == adaptive_next_check(&render->film)
                            ? adaptive_check_convergence(&render->film, render->threads, error)
                            : run_round(render, times, error);
        render_unlock_film(render);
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
    progress.fraction =
        1 - left / ((double)plan->frame.region.width * plan->frame.region.height * plan->samples);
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
