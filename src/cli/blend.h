/* .blend files, which Blender itself exports for us through the add-on's converter. */
#ifndef CLEAVE_CLI_BLEND_H
#define CLEAVE_CLI_BLEND_H

#include <cleave/cleave.h>

/* As cleave_scene_load, but it also takes a .blend. Neither `options` nor `error` may be NULL. */
cleave_scene *load_any_scene(const char *path, const cleave_load_options *options,
                             cleave_error *error);

#endif
