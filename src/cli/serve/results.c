/* Writes or sends a served render's picture. The noisy one goes first, so that a denoiser's failure
 * or crash does not lose it. */
#include "cli/serve/results.h"

#include "cli/denoising.h"
#include "cli/outputs.h"
#include "cli/serve/channel.h"
#include "cli/stats.h"

#include <math.h>
#include <string.h>

static bool write_outputs(const Delivery *delivery, bool denoises, double *denoising_seconds)
{
    cleave_error error;
    cleave_picture *picture = cleave_session_region_picture(delivery->session, NULL, &error);
    if (!picture) {
        report_failure(&error);
        return false;
    }
    bool ok = outputs_write(delivery->wanted, picture);
    const double start = now_seconds();
    ok = ok && (!denoises || outputs_denoise(delivery->wanted, picture));
    *denoising_seconds = now_seconds() - start;
    cleave_picture_destroy(picture);
    return ok;
}

/* It ends at the first byte that is not zero. */
static bool is_blank(const void *bytes, size_t size)
{
    const char *first = bytes;
    return !*first && !memcmp(first, first + 1, size - 1);
}

/* The name goes among the bytes, since a user's may hold any character. */
static void send_pass(const Delivery *delivery, const char *kind, const cleave_picture *picture,
                      const cleave_pass *pass)
{
    uint32_t x = 0;
    uint32_t y = 0;
    cleave_picture_origin(picture, &x, &y);
    const size_t size = (size_t)pass->width * pass->height * pass->channel_count * sizeof(float);
    const ReplyBytes parts[] = {{pass->name, strlen(pass->name)},
                                {pass->values, is_blank(pass->values, size) ? 0 : size}};
    channel_send_with(parts, COUNT_OF(parts), "%s\t%u\t%zu\t%zu\t%s\t%u\t%u\t%u\t%u\t%u", kind,
                      delivery->request, parts[0].size, parts[1].size, pass->channels, x, y,
                      pass->width, pass->height, delivery->samples);
}

static void send_attributes(const Delivery *delivery, const cleave_picture *picture)
{
    static const char prefix[] = "cryptomatte/";
    const char *name = NULL;
    const char *text = NULL;
    for (size_t i = 0; cleave_picture_attribute_at(picture, i, &name, &text); i++) {
        if (strncmp(name, prefix, sizeof prefix - 1) == 0) {
            channel_send("attribute\t%u\t%s\t%s", delivery->request, name, text);
        }
    }
}

/* The guides that were added for the denoiser come first in the list, and are not sent. */
static bool send_bands(const Delivery *delivery, cleave_error *error)
{
    const Options *wanted = delivery->wanted;
    const char *passes = wanted->render.passes ? wanted->render.passes : "";
    passes += wanted->denoise ? strlen(denoising_guides(wanted)) : 0;
    cleave_picture *band = NULL;
    for (bool is_first = true; cleave_session_take_band(delivery->session, passes, &band, error);
         is_first = false) {
        if (!band) {
            return true;
        }
        if (is_first) {
            send_attributes(delivery, band);
        }
        for (size_t i = 0; cleave_picture_pass(band, i); i++) {
            send_pass(delivery, "pass", band, cleave_picture_pass(band, i));
        }
        cleave_picture_destroy(band);
    }
    return false;
}

static bool send_denoised(const Delivery *delivery, cleave_picture *picture, double *seconds,
                          cleave_error *error)
{
    print_status("Denoising");
    const double start = now_seconds();
    if (!denoising_run(picture, error)) {
        return false;
    }
    *seconds = now_seconds() - start;
    send_pass(delivery, "denoised", picture, cleave_picture_pass(picture, 0));
    const cleave_pass *shadows = cleave_picture_find_pass(picture, "shadow_catcher");
    if (shadows) {
        send_pass(delivery, "denoised", picture, shadows);
    }
    return true;
}

static bool send_passes(const Delivery *delivery, bool denoises, double *denoising_seconds)
{
    static const char inputs[] = CLEAVE_DENOISING_PASSES ",shadow_catcher";
    cleave_error error;
    cleave_picture *picture =
        denoises ? cleave_session_region_picture(delivery->session, inputs, &error) : NULL;
    const bool ok = (picture || !denoises) && send_bands(delivery, &error) &&
                    (!denoises || send_denoised(delivery, picture, denoising_seconds, &error));
    if (!ok) {
        report_failure(&error);
    }
    cleave_picture_destroy(picture);
    return ok;
}

bool results_deliver(Delivery *delivery, bool is_whole)
{
    const Options *wanted = delivery->wanted;
    const bool denoises = is_whole && wanted->denoise;
    cleave_stats stats = {.size = sizeof stats};
    cleave_session_stats(delivery->session, &stats);
    delivery->samples = stats.samples;
    const double start = now_seconds();
    double denoising = 0;
    const bool ok = wanted->sends_passes
                        ? send_passes(delivery, denoises, &denoising)
                        : !wanted->outputs.count || write_outputs(delivery, denoises, &denoising);
    if (!ok || !is_whole) {
        return ok;
    }
    const double end = now_seconds();
    const double rest = start - delivery->start - stats.render_seconds;
    channel_send("times\t%u\t%.3f\t%.3f\t%.3f\t%.3f\t%.3f\t%s", delivery->request,
                 stats.prepare_seconds, fmax(rest - stats.prepare_seconds, 0), stats.render_seconds,
                 denoising, end - start - denoising,
                 denoises && denoising_uses_gpu() ? "gpu" : "cpu");
    const CommandTimes times = {0, end - start, end - delivery->start};
    return !wanted->stats || stats_write(wanted->stats, &stats, &times);
}
