/* .blend files, which Blender renders through the add-on, or exports for us. */
#ifndef CLEAVE_CLI_BLEND_H
#define CLEAVE_CLI_BLEND_H

#include "cli/blender_process.h"
#include "cli/options.h"

enum { BLEND_DECLINED = -1 };

/* Writes every frame as `blender -b` would, and returns an exit status. With flags that only the
 * renderer itself can serve it returns BLEND_DECLINED, and the file is to be loaded instead. */
int render_blend(const Options *options);

/* The first view layer, at the options' current frame or else at the file's own. */
cleave_scene *load_blend(const Options *options, const cleave_load_options *load,
                         cleave_error *error);

#endif
