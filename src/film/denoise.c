/* Denoises a picture with Open Image Denoise, guided by its albedo and normal passes. */
#include "film/denoiser.h"
#include "film/partial.h"
#include "film/shadow_catcher.h"

#include <string.h>

enum { SHADOW_RADIUS = 3 }; /* In pixels: how far denoising may spread a caught shadow. */

/* Whether every factor near a pixel is exactly 1. */
static bool is_untouched(const Picture *picture, const float *factors, size_t pixel)
{
    const size_t x = pixel % picture->width;
    const size_t y = pixel / picture->width;
    const size_t first = 3 * (MAX(x, SHADOW_RADIUS) - SHADOW_RADIUS);
    const size_t end = 3 * MIN(x + SHADOW_RADIUS + 1, picture->width);
    for (size_t row = MAX(y, SHADOW_RADIUS) - SHADOW_RADIUS;
         row < MIN(y + SHADOW_RADIUS + 1, picture->height); row++) {
        for (size_t i = first; i < end; i++) {
            if (factors[3 * row * picture->width + i] != 1) {
                return false;
            }
        }
    }
    return true;
}

/* The foreground and the shadows are denoised apart, and then put together again. A catcher's
 * texture is not in its shadows, so the guides would only mislead. The filter does not quite keep a
 * flat 1, which would stain the footage far from any shadow. */
static bool filter_with_catchers(Denoiser *denoiser, Picture *picture, Error *error)
{
    const size_t count = (size_t)picture->width * picture->height * 3;
    float *factors = NEW(float, 2 * count, error);
    if (!factors) {
        return false;
    }
    const Layer *combined = &picture->layers.items[0];
    const Layer noisy = {.pass.channel_count = 3, .values = factors};
    const Layer clean = {.pass.channel_count = 3, .values = factors + count};
    catcher_find_factors(picture, factors);
    const bool ok =
        denoiser_filter(denoiser, picture, &noisy, &clean, false, error) &&
        denoiser_filter(denoiser, picture, catcher_foreground(picture), combined, true, error);
    for (size_t i = 0; ok && i < count; i += 3) {
        if (is_untouched(picture, factors, i / 3)) {
            memcpy(clean.values + i, factors + i, 3 * sizeof *factors);
        }
    }
    if (ok) {
        catcher_compose(picture, combined, clean.values);
    }
    memory_free(factors);
    return ok;
}

static bool denoise(Denoiser *denoiser, Picture *picture, Error *error)
{
    const Layer *noisy = picture_add_layer(picture, NOISY_LAYER, "RGBA", LAYER_COLOR, error);
    if (!noisy) {
        return false;
    }
    float *combined = picture->layers.items[0].values;
    const size_t bytes = (size_t)picture->width * picture->height * 4 * sizeof(float);
    memcpy(noisy->values, combined, bytes);
    const bool ok =
        catcher_is_in(picture)
            ? filter_with_catchers(denoiser, picture, error)
            : denoiser_filter(denoiser, picture, noisy, &picture->layers.items[0], true, error);
    if (!ok) {
        memcpy(combined, noisy->values, bytes);
        picture_remove_last_layer(picture);
        return false;
    }
    picture_remove_attribute(picture, PARTIAL_ATTRIBUTE);
    return true;
}

bool cleave_denoiser_run(cleave_denoiser *denoiser, cleave_picture *picture, cleave_error *error)
{
    if (!picture || picture_layer_named(picture, NOISY_LAYER)) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "there is no picture, or it is already denoised");
    }
    return denoiser ? denoise(denoiser, picture, error)
                    : FAIL(error, CLEAVE_ERROR_ARGUMENT, "there is no denoiser");
}

bool cleave_picture_denoise(cleave_picture *picture, cleave_error *error)
{
    const cleave_denoiser_options options = {.size = sizeof options,
                                             .threads = picture ? picture->threads : 0};
    Denoiser *denoiser = cleave_denoiser_create(&options, error);
    const bool ok = denoiser && cleave_denoiser_run(denoiser, picture, error);
    cleave_denoiser_destroy(denoiser);
    return ok;
}
