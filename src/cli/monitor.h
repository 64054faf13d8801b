/* Following a render until it ends: progress, previews, and Ctrl-C. */
#ifndef CLEAVE_CLI_MONITOR_H
#define CLEAVE_CLI_MONITOR_H

#include "cli/options.h"

/* From here on SIGINT and SIGTERM cancel the render, and let files be finished. */
void catch_interrupts(void);

/* The first signal that was caught, or 0. */
int interrupt_signal(void);

void monitor_render(cleave_session *session, const Options *options);

/* A failure is only a warning. */
void write_preview(const cleave_picture *picture, const Options *options);

#endif
