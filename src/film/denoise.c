#include "film/oidn.h"
#include "film/part.h"

#include <string.h>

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
                           Error *error)
{
    const Oidn *oidn = &denoiser->oidn;
    void *filter = oidn->NewFilter(denoiser->device, "RT");
    if (filter) {
        const Layer *albedo = picture_find_layer(picture, "denoising_albedo");
        const Layer *normal = picture_find_layer(picture, "denoising_normal");
        set_image(oidn, filter, "color", picture, noisy);
        set_image(oidn, filter, "output", picture, &picture->layers.items[0]);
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

static bool denoise(const Denoiser *denoiser, Picture *picture, Error *error)
{
    const Layer *noisy = picture_add_layer(picture, NOISY_LAYER, "RGBA", LAYER_COLOR, error);
    if (!noisy) {
        return false;
    }
    float *combined = picture->layers.items[0].values;
    const size_t bytes = (size_t)picture->width * picture->height * 4 * sizeof(float);
    memcpy(noisy->values, combined, bytes);
    if (!filter_picture(denoiser, picture, noisy, error)) {
        memcpy(combined, noisy->values, bytes);
        picture_remove_last_layer(picture);
        return false;
    }
    picture_remove_note(picture, PART_NOTE);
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
