/* What the program, and never the library, needs of the system: its arguments, its standard
 * streams and the signals that end it. */
#ifndef CLEAVE_BASE_CONSOLE_H
#define CLEAVE_BASE_CONSOLE_H

#include "base/system.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Call it first. Returns main's arguments in UTF-8. */
char **program_start(int *count, char **arguments);

bool program_path(char path[PATH_BYTES]);

/* The width of the terminal on standard output, or 0 if there is none that can redraw a line. */
int console_columns(void);

/* Returns standard output as a stream of its own. What else is printed there then goes to standard
 * error. */
FILE *console_take_output(void);

/* Reads standard input. Returns the bytes read, 0 if there are none yet, or -1 at its end. */
int64_t console_read(void *bytes, size_t size, bool waits);

/* A handler may do only what a signal's may. Ctrl-C is SIGINT, and a request to end is SIGTERM. */
typedef void SignalHandler(int number);
void signals_catch(SignalHandler *handler);

/* Catches a hang-up too, but nothing that is being ignored, until the signals are given back. */
void signals_borrow(SignalHandler *handler);
void signals_give_back(void);

#endif
