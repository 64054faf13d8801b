/* Denoisers: Open Image Denoise 2 with settings, on a device that stays open for many pictures.
 *
 * Create one before the render, and it gets ready meanwhile. One thread uses it at a time. */
#ifndef CLEAVE_DENOISER_H
#define CLEAVE_DENOISER_H

#include <cleave/picture.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cleave_denoiser cleave_denoiser;

typedef enum cleave_denoise_quality {
    CLEAVE_DENOISE_HIGH = 0,
    CLEAVE_DENOISE_BALANCED = 1,
    CLEAVE_DENOISE_FAST = 2
} cleave_denoise_quality;

/* What is done about noise in the guides. */
typedef enum cleave_prefilter {
    CLEAVE_PREFILTER_FAST = 0,    /* The filter is told to expect some. */
    CLEAVE_PREFILTER_NONE = 1,    /* They are taken to have none. */
    CLEAVE_PREFILTER_ACCURATE = 2 /* Each is denoised first. */
} cleave_prefilter;

/* The passes of CLEAVE_DENOISING_PASSES that are used, if the picture has them. */
typedef enum cleave_guides {
    CLEAVE_GUIDES_BOTH = 0,
    CLEAVE_GUIDES_ALBEDO = 1,
    CLEAVE_GUIDES_NONE = 2
} cleave_guides;

typedef struct cleave_denoiser_options {
    size_t size;
    cleave_denoise_quality quality;
    cleave_prefilter prefilter;
    cleave_guides guides;
    int threads;            /* Of the CPU; 0 is every core. */
    uint32_t width, height; /* Of the region that it should get ready for; 0 if that is unknown. */
    cleave_log_function log;
    void *log_user;
    /* Use the best GPU that the library supports. If there is none, or it fails, the CPU denoises.
     */
    bool use_gpu;
} cleave_denoiser_options;

/* It fails if the library cannot be loaded, and leaves the rest to a thread. `options` may be NULL.
 */
CLEAVE_API cleave_denoiser *cleave_denoiser_create(const cleave_denoiser_options *options,
                                                   cleave_error *error);

CLEAVE_API void cleave_denoiser_destroy(cleave_denoiser *denoiser);

/* As cleave_picture_denoise. The picture may be of any size. */
CLEAVE_API bool cleave_denoiser_run(cleave_denoiser *denoiser, cleave_picture *picture,
                                    cleave_error *error);

/* Whether a GPU denoised the last picture, or is ready for the first. */
CLEAVE_API bool cleave_denoiser_uses_gpu(cleave_denoiser *denoiser);

#ifdef __cplusplus
}
#endif

#endif
