/* What is refused before any work, so that no file is lost. Each returns an exit status. */
#ifndef CLEAVE_CLI_OUTPUT_CHECK_H
#define CLEAVE_CLI_OUTPUT_CHECK_H

#include "cli/options.h"

/* A file that could not be written, one that the flags name twice, or a missing denoiser. */
int outputs_check(const Options *options);

/* Writing over a file that the scene uses, also with a pass's file. `scene` may be NULL. */
int outputs_check_scene(const Options *options, const cleave_scene *scene);

/* A file for one of this picture's passes that has another use. */
int outputs_check_passes(const Options *options, const cleave_picture *picture);

#endif
