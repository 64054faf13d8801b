/* Turns a render's film into pictures and pixels, also while it runs. */
#include "film/convert.h"
#include "film/shadow_catcher.h"
#include "render/render.h"

enum { BAND_SUMS = 2 << 20, MAX_BAND_ROWS = 64 };

/* Ends the round early, so as not to wait long. */
static bool lock_film_to_read(Render *render, Error *error)
{
    if (!render->film.sums) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT,
                    "there is no picture: no render has been started");
    }
    render->pool.readers++;
    render_lock_film(render);
    render->pool.readers--;
    return true;
}

Picture *render_picture(Render *render, Error *error)
{
    if (!lock_film_to_read(render, error)) {
        return NULL;
    }
    Picture *picture = film_resolve(&render->film, &render->plan.metadata, render->threads, error);
    render_unlock_film(render);
    return picture;
}

Picture *render_region_picture(Render *render, PassSet passes, Error *error)
{
    if (!lock_film_to_read(render, error)) {
        return NULL;
    }
    const Film *film = &render->film;
    Picture *picture =
        film_resolve_rows(film, &render->plan.metadata, film->frame.region.height, passes, error);
    render_unlock_film(render);
    return picture;
}

bool render_take_band(Render *render, PassSet passes, Picture **band, Error *error)
{
    Film *film = &render->film;
    *band = NULL;
    if (!film->sums) {
        return true;
    }
    const Tile region = film->frame.region;
    const size_t fitting = BAND_SUMS / ((size_t)region.width * film->frame.layout.params.stride);
    const uint32_t rows = render->plan.metadata.bake.type
                              ? region.height
                              : (uint32_t)MIN(MIN(MAX(fitting, 1), MAX_BAND_ROWS), region.height);
    *band = film_resolve_rows(film, &render->plan.metadata, rows, passes, error);
    if (*band) {
        film_drop_rows(film, rows);
    }
    return *band;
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
        /* A device is sent every pass, and must first build a program. */
        const bool repays =
            render->is_interactive || conversion.stride == pass_sum_count(PASS_COMBINED);
        return (repays && convert_on_device(render, conversion, pixels)) ||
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
    const Conversion conversion = {(uint32_t)film_pixel_count(film), film->stride,
                                   film->frame.exposure, to_halves};
    bool ok = size == needed || FAIL(error, CLEAVE_ERROR_ARGUMENT,
                                     "the pixels take %zu bytes, not %zu", needed, size);
    ok = ok && convert_film(render, conversion, pixels, error);
    render_unlock_film(render);
    return ok;
}
