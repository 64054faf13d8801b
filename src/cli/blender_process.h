/* Runs the add-on's command line (convert.py) in Blender, and passes on what it reports. */
#ifndef CLEAVE_CLI_BLENDER_PROCESS_H
#define CLEAVE_CLI_BLENDER_PROCESS_H

#include <cleave/cleave.h>

#include "base/system.h"

#include <stdio.h>

typedef struct BlenderProcess {
    char folder[PATH_BYTES]; /* For all the files that Blender and the add-on make on the way. */
    FILE *words;             /* The add-on's arguments, each ending with a zero byte. */
    bool has_declined;       /* Blender cannot render with these flags, and has done nothing. */
} BlenderProcess;

/* A .blend, USD or Alembic file. */
bool needs_blender(const char *path);

/* If it succeeds, close it. Only one may be open, as it takes over the signals that end us. */
bool blender_open(BlenderProcess *blender, cleave_error *error);

/* `value` is NULL for a switch. */
void blender_add_flag(BlenderProcess *blender, const char *name, const char *value);

/* `task` is "render", "export", "bake" or "info". An export is left in the folder as scene.xml. */
bool blender_run(BlenderProcess *blender, const char *task, const char *path, cleave_error *error);

/* Removes the folder. If a signal has come meanwhile, this ends the program. */
void blender_close(BlenderProcess *blender);

#endif
