/* Paces and sends the pixel updates of a served render. */
#include "cli/serve/updates.h"

#include "cli/denoising.h"
#include "cli/serve/channel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_PAUSE 1.0      /* Seconds between pictures, unless they are costly. */
#define PAUSE_GROWTH 0.25  /* Of the time so far: a long render changes slowly. */
#define PICTURE_SHARE 0.15 /* Of the time, at most. */

enum { CHANNELS = 4 };

PixelUpdates updates_begin(unsigned request, const Options *wanted)
{
    const bool is_viewer = !wanted->outputs.count && !wanted->sends_passes;
    return (PixelUpdates){.request = request,
                          .shown_pass = wanted->shown_pass,
                          .denoises = wanted->denoise && is_viewer && !wanted->shown_pass,
                          .precede_passes = wanted->sends_passes,
                          .start = now_seconds()};
}

static size_t bytes_of(DraftScale scale, size_t value_size)
{
    return (size_t)scale.width * scale.height * CHANNELS * value_size;
}

static void send_pixels(const PixelUpdates *updates, DraftScale scale, const void *pixels,
                        size_t value_size)
{
    const size_t size = bytes_of(scale, value_size);
    channel_send_with(&(ReplyBytes){pixels, size}, 1, "pixels\t%u\t%zu\t%s\t%u\t%u\t%u",
                      updates->request, size, value_size == sizeof(float) ? "float" : "half",
                      scale.width, scale.height, updates->samples);
}

static bool send_plain(const PixelUpdates *updates, cleave_session *session, DraftScale scale,
                       cleave_error *error)
{
    const size_t size = bytes_of(scale, sizeof(uint16_t));
    void *pixels = malloc(size);
    if (!pixels) {
        *error = (cleave_error){CLEAVE_ERROR_MEMORY, "out of memory"};
        return false;
    }
    const bool ok = cleave_session_pixels(session, CLEAVE_PIXELS_HALVES, pixels, size, error);
    if (ok) {
        send_pixels(updates, scale, pixels, sizeof(uint16_t));
    }
    free(pixels);
    return ok;
}

static bool send_denoised(const PixelUpdates *updates, cleave_session *session, DraftScale scale,
                          cleave_error *error)
{
    cleave_picture *picture = cleave_session_picture(session, error);
    const bool ok = picture && denoising_run(picture, error);
    if (ok) {
        send_pixels(updates, scale, cleave_picture_pass(picture, 0)->values, sizeof(float));
    }
    cleave_picture_destroy(picture);
    return ok;
}

/* One channel is grey, and a pass without a fourth is opaque. */
static void spread_channels(const cleave_pass *pass, float *pixels)
{
    const size_t channels = pass->channel_count;
    for (size_t i = 0; i < (size_t)pass->width * pass->height; i++) {
        for (size_t c = 0; c < CHANNELS; c++) {
            const size_t from = channels == 1 && c < 3 ? 0 : c;
            pixels[i * CHANNELS + c] = from < channels ? pass->values[i * channels + from] : 1;
        }
    }
}

static bool send_shown_pass(const PixelUpdates *updates, cleave_session *session, DraftScale scale,
                            cleave_error *error)
{
    cleave_picture *picture = cleave_session_picture(session, error);
    if (!picture) {
        return false;
    }
    const cleave_pass *pass = cleave_picture_find_pass(picture, updates->shown_pass);
    float *pixels = pass ? malloc(bytes_of(scale, sizeof(float))) : NULL;
    const bool ok = pixels != NULL;
    if (ok) {
        spread_channels(pass, pixels);
        send_pixels(updates, scale, pixels, sizeof(float));
    } else if (pass) {
        *error = (cleave_error){CLEAVE_ERROR_MEMORY, "out of memory"};
    } else {
        *error = (cleave_error){.status = CLEAVE_ERROR_ARGUMENT};
        snprintf(error->message, sizeof error->message,
                 "--show-pass: the render has no pass \"%s\"", updates->shown_pass);
    }
    free(pixels);
    cleave_picture_destroy(picture);
    return ok;
}

static bool is_due(const PixelUpdates *updates, uint32_t divider, const cleave_progress *progress)
{
    if (progress->state == CLEAVE_STATE_ENDED && updates->precede_passes && divider == 1) {
        return false;
    }
    if (divider != updates->divider) {
        return progress->samples_done && (!updates->divider || divider < updates->divider);
    }
    const uint32_t enough = updates->denoises ? 2 * updates->samples : updates->samples + 1;
    return progress->state == CLEAVE_STATE_ENDED
               ? updates->samples < progress->samples
               : progress->samples_done >= enough && now_seconds() >= updates->next_time;
}

bool updates_offer(PixelUpdates *updates, cleave_session *session, DraftScale scale,
                   const cleave_progress *progress, cleave_error *error)
{
    if (!is_due(updates, scale.divider, progress)) {
        return true;
    }
    updates->divider = scale.divider;
    updates->samples = progress->samples_done;
    const double before = now_seconds();
    const bool denoises = updates->denoises && scale.divider == 1;
    const bool ok = (updates->shown_pass ? send_shown_pass
                     : denoises          ? send_denoised
                                         : send_plain)(updates, session, scale, error);
    const double now = now_seconds();
    const double pause = updates->precede_passes
                             ? MAX_PAUSE
                             : fmin((now - updates->start) * PAUSE_GROWTH, MAX_PAUSE);
    updates->next_time = now + fmax(pause, (now - before) / PICTURE_SHARE);
    return ok;
}
