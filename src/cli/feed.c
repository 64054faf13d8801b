#include "cli/feed.h"

#include "cli/channel.h"

#include <math.h>
#include <stdlib.h>

#define LONGEST_PAUSE 1.0  /* Seconds between pictures, unless they are costly. */
#define PAUSE_GROWTH 0.25  /* Of the time so far: a long render changes slowly. */
#define PICTURE_SHARE 0.15 /* Of the time, at most. */

enum { CHANNELS = 4 };

Feed feed_begin(unsigned request, bool denoises)
{
    return (Feed){.request = request, .denoises = denoises, .start = now_seconds()};
}

static size_t bytes_of(Scale scale, size_t value_size)
{
    return (size_t)scale.width * scale.height * CHANNELS * value_size;
}

static void send_pixels(const Feed *feed, Scale scale, const void *pixels, size_t value_size)
{
    const size_t size = bytes_of(scale, value_size);
    channel_send_with(pixels, size, "pixels\t%u\t%zu\t%s\t%u\t%u\t%u", feed->request, size,
                      value_size == sizeof(float) ? "float" : "half", scale.width, scale.height,
                      feed->samples);
}

static bool send_plain(const Feed *feed, cleave_session *session, Scale scale, cleave_error *error)
{
    const size_t size = bytes_of(scale, sizeof(uint16_t));
    void *pixels = malloc(size);
    if (!pixels) {
        *error = (cleave_error){CLEAVE_ERROR_MEMORY, "out of memory"};
        return false;
    }
    const bool ok = cleave_session_pixels(session, CLEAVE_PIXELS_HALVES, pixels, size, error);
    if (ok) {
        send_pixels(feed, scale, pixels, sizeof(uint16_t));
    }
    free(pixels);
    return ok;
}

static bool send_denoised(const Feed *feed, cleave_session *session, Scale scale,
                          cleave_error *error)
{
    cleave_picture *picture = cleave_session_picture(session, error);
    const bool ok = picture && cleave_picture_denoise(picture, error);
    if (ok) {
        send_pixels(feed, scale, cleave_picture_pass(picture, 0)->values, sizeof(float));
    }
    cleave_picture_destroy(picture);
    return ok;
}

static bool is_due(const Feed *feed, uint32_t divider, const cleave_progress *progress)
{
    if (divider != feed->divider) {
        return progress->samples_done && (!feed->divider || divider < feed->divider);
    }
    const uint32_t enough = feed->denoises ? 2 * feed->samples : feed->samples + 1;
    return progress->state == CLEAVE_STATE_ENDED
               ? feed->samples < progress->samples
               : progress->samples_done >= enough && now_seconds() >= feed->next_time;
}

bool feed_offer(Feed *feed, cleave_session *session, Scale scale, const cleave_progress *progress,
                cleave_error *error)
{
    if (!is_due(feed, scale.divider, progress)) {
        return true;
    }
    feed->divider = scale.divider;
    feed->samples = progress->samples_done;
    const double before = now_seconds();
    const bool denoises = feed->denoises && scale.divider == 1;
    const bool ok = (denoises ? send_denoised : send_plain)(feed, session, scale, error);
    const double now = now_seconds();
    feed->next_time = now + fmax(fmin((now - feed->start) * PAUSE_GROWTH, LONGEST_PAUSE),
                                 (now - before) / PICTURE_SHARE);
    return ok;
}
