/* The program's denoiser. It is kept from one picture to the next while its settings hold. */
#ifndef CLEAVE_CLI_DENOISING_H
#define CLEAVE_CLI_DENOISING_H

#include "cli/options.h"

/* The passes that the denoiser wants, each followed by a comma. */
const char *denoising_guides(const Options *options);

/* If --denoise was given, lets the denoiser get ready in the background for a render of that size,
 * which may be 0. `session` says which devices render. */
bool denoising_prepare(const Options *options, const cleave_session_options *session,
                       uint32_t width, uint32_t height, cleave_error *error);

/* These follow a prepare. */
bool denoising_run(cleave_picture *picture, cleave_error *error);
bool denoising_uses_gpu(void);

void denoising_close(void);

#endif
