/* Denoises a picture with Open Image Denoise, guided by its albedo and normal passes. */
#include "film/oidn.h"
#include "film/partial.h"
#include "film/shadow_catcher.h"

#include <string.h>

enum { SHADOW_RADIUS = 3 }; /* In pixels: how far denoising may spread a caught shadow. */

typedef struct Denoiser {
    Oidn oidn;
    void *device;
} Denoiser;

static bool check(const Denoiser *denoiser, Error *error)
{
    const char *message = NULL;
    const bool ok = !denoiser->oidn.GetDeviceError(denoiser->device, &message) && denoiser->device;
    return ok || FAIL(error, CLEAVE_ERROR_DEVICE, "Open Image Denoise failed: %s",
                      message ? message : "it gave no reason");
}

static void denoiser_close(const Denoiser *denoiser)
{
    if (denoiser->device) {
        denoiser->oidn.ReleaseDevice(denoiser->device);
    }
}

/* On the CPU, which every build of the library supports. Close it even if this fails. */
static bool denoiser_open(Denoiser *denoiser, int threads, Error *error)
{
    *denoiser = (Denoiser){0};
    const Oidn *oidn = &denoiser->oidn;
    if (!oidn_open(&denoiser->oidn, error)) {
        return false;
    }
    denoiser->device = oidn->NewDevice(OIDN_DEVICE_CPU);
    if (denoiser->device) {
        oidn->SetDeviceInt(denoiser->device, "numThreads", threads);
        oidn->SetDeviceBool(denoiser->device, "setAffinity", false);
        oidn->CommitDevice(denoiser->device);
    }
    return check(denoiser, error);
}

bool cleave_denoiser_check(cleave_error *error)
{
    Denoiser denoiser;
    const bool ok = denoiser_open(&denoiser, 1, error);
    denoiser_close(&denoiser);
    return ok;
}

/* Only the region: the blank around it would be taken for part of the scene. */
static void set_image(const Oidn *oidn, void *filter, const char *role, const Picture *picture,
                      const Layer *layer)
{
    const Tile region = picture->region;
    const size_t pixel_bytes = layer->pass.channel_count * sizeof(float);
    const size_t row_bytes = picture->width * pixel_bytes;
    oidn->SetSharedFilterImage(filter, role, layer->values, OIDN_FORMAT_FLOAT3, region.width,
                               region.height, region.y * row_bytes + region.x * pixel_bytes,
                               pixel_bytes, row_bytes);
}

static bool filter_picture(const Denoiser *denoiser, const Picture *picture, const Layer *noisy,
                           const Layer *clean, bool is_guided, Error *error)
{
    const Oidn *oidn = &denoiser->oidn;
    void *filter = oidn->NewFilter(denoiser->device, "RT");
    if (filter) {
        const Layer *albedo = is_guided ? picture_find_layer(picture, "denoising_albedo") : NULL;
        const Layer *normal = picture_find_layer(picture, "denoising_normal");
        set_image(oidn, filter, "color", picture, noisy);
        set_image(oidn, filter, "output", picture, clean);
        if (albedo) {
            set_image(oidn, filter, "albedo", picture, albedo);
        }
        if (albedo && normal) {
            set_image(oidn, filter, "normal", picture, normal);
        }
        oidn->SetFilterBool(filter, "hdr", true);
        oidn->CommitFilter(filter);
        oidn->ExecuteFilter(filter);
        oidn->ReleaseFilter(filter);
    }
    return check(denoiser, error);
}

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
static bool filter_with_catchers(const Denoiser *denoiser, Picture *picture, Error *error)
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
        filter_picture(denoiser, picture, &noisy, &clean, false, error) &&
        filter_picture(denoiser, picture, catcher_foreground(picture), combined, true, error);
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

static bool denoise(const Denoiser *denoiser, Picture *picture, Error *error)
{
    const Layer *noisy = picture_add_layer(picture, NOISY_LAYER, "RGBA", LAYER_COLOR, error);
    if (!noisy) {
        return false;
    }
    float *combined = picture->layers.items[0].values;
    const size_t bytes = (size_t)picture->width * picture->height * 4 * sizeof(float);
    memcpy(noisy->values, combined, bytes);
    const bool ok = catcher_is_in(picture) ? filter_with_catchers(denoiser, picture, error)
                                           : filter_picture(denoiser, picture, noisy,
                                                            &picture->layers.items[0], true, error);
    if (!ok) {
        memcpy(combined, noisy->values, bytes);
        picture_remove_last_layer(picture);
        return false;
    }
    picture_remove_attribute(picture, PARTIAL_ATTRIBUTE);
    return true;
}

bool cleave_picture_denoise(cleave_picture *picture, cleave_error *error)
{
    if (!picture || picture_layer_named(picture, NOISY_LAYER)) {
        return FAIL(error, CLEAVE_ERROR_ARGUMENT, "there is no picture, or it is already denoised");
    }
    Denoiser denoiser;
    const bool ok =
        denoiser_open(&denoiser, picture->threads, error) && denoise(&denoiser, picture, error);
    denoiser_close(&denoiser);
    return ok;
}
