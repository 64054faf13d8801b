/* Runs another program, such as Blender, and reads what it prints. Only one may run at a time. */
#ifndef CLEAVE_BASE_TOOL_H
#define CLEAVE_BASE_TOOL_H

#include <stdio.h>

/* `command` ends with NULL, and its first word is looked for on the PATH. The program is told to
 * keep its temporary files in `folder`, and its standard input closes when ours ends. Returns both
 * of its outputs as one stream, or NULL with errno set. */
FILE *tool_start(const char *const *command, const char *folder);

/* A signal's handler may call this. */
void tool_kill(void);

/* Kills it, closes the stream and waits. */
void tool_finish(FILE *output);

#endif
