/* Turns the denoising flags into a denoiser. */
#include "cli/denoising.h"

#include "base/environment.h"
#include "cli/terminal.h"

#include <strings.h>

static cleave_denoiser *denoiser;
static cleave_denoiser_options settings;

const char *denoising_guides(const Options *options)
{
    static const char *const passes[] = {[CLEAVE_GUIDES_BOTH] = CLEAVE_DENOISING_PASSES ",",
                                         [CLEAVE_GUIDES_ALBEDO] = "denoising_albedo,",
                                         [CLEAVE_GUIDES_NONE] = ""};
    return passes[options->denoiser.guides];
}

/* A render on the CPU alone loads no driver. */
static bool wants_gpu(const Options *options, const cleave_session_options *session)
{
    const char *devices = session->devices ? session->devices : environment_text("CLEAVE_DEVICE");
    const bool is_on_cpu = devices && !strcasecmp(devices, "cpu");
    return options->denoise_device ? options->denoise_device == DENOISE_ON_GPU : !is_on_cpu;
}

bool denoising_prepare(const Options *options, const cleave_session_options *session,
                       uint32_t width, uint32_t height, cleave_error *error)
{
    cleave_denoiser_options wanted = options->denoiser;
    wanted.size = sizeof wanted;
    wanted.threads = session->threads;
    wanted.width = options->render.region.width ? options->render.region.width : width;
    wanted.height = options->render.region.height ? options->render.region.height : height;
    wanted.log = print_log;
    wanted.use_gpu = wants_gpu(options, session);
    const bool is_kept = denoiser && wanted.quality == settings.quality &&
                         wanted.prefilter == settings.prefilter &&
                         wanted.guides == settings.guides && wanted.use_gpu == settings.use_gpu;
    if (!options->denoise || is_kept) {
        return true;
    }
    denoising_close();
    settings = wanted;
    denoiser = cleave_denoiser_create(&settings, error);
    return denoiser;
}

bool denoising_run(cleave_picture *picture, cleave_error *error)
{
    return cleave_denoiser_run(denoiser, picture, error);
}

bool denoising_uses_gpu(void)
{
    return denoiser && cleave_denoiser_uses_gpu(denoiser);
}

void denoising_close(void)
{
    cleave_denoiser_destroy(denoiser);
    denoiser = NULL;
}
