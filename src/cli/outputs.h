/* The pictures that a command writes. */
#ifndef CLEAVE_CLI_OUTPUTS_H
#define CLEAVE_CLI_OUTPUTS_H

#include "base/system.h"
#include "cli/options.h"

enum { PASS_FILE_BYTES = PATH_BYTES + 256 };

/* Whether any output is of a kind that holds only one pass. */
bool outputs_have_pass_files(const Options *options);

/* Warns if the picture has Cryptomatte and no output can hold it. That fails a strict render. */
bool outputs_warn_of_mattes(const Options *options, const cleave_picture *picture);

/* The file beside the output `path` for the pass at `index`, which is not the first. False if it
 * gets none. Passes whose names differ only in case or punctuation are numbered. */
bool pass_file_name(const Options *options, const cleave_picture *picture, size_t index,
                    const char *path, char name[PASS_FILE_BYTES]);

/* Tries every output even if one fails, and prints the errors. A PNG or JPEG holds one pass, so
 * each of the others goes beside it as NAME.PASS.png. */
bool outputs_write(const Options *options, const cleave_picture *picture);

/* If --denoise was given, denoises the picture and writes it again. The noisy one is written first,
 * so that it is safe whatever becomes of the denoiser. */
bool outputs_denoise(const Options *options, cleave_picture *picture);

#endif
