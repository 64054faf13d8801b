/* The pictures that a command writes. */
#ifndef CLEAVE_CLI_OUTPUTS_H
#define CLEAVE_CLI_OUTPUTS_H

#include "cli/options.h"

/* Refuses, before any work, a file that could not be written or a denoiser that is
 * missing. Returns an exit status. */
int outputs_check(const Options *options);

/* Tries every output even if one fails, and prints the errors. A PNG or JPEG holds one pass, so
 * each of the others goes beside it as NAME.PASS.png. */
bool outputs_write(const Options *options, const cleave_picture *picture);

/* If --denoise was given, denoises the picture and writes it again. The noisy one is written first,
 * so that it is safe whatever becomes of the denoiser. */
bool outputs_denoise(const Options *options, cleave_picture *picture);

#endif
