/* Everything that the program says while it works. Progress goes to standard output, as a bar on a
 * terminal and as plain lines elsewhere; warnings and errors go to standard error. */
#ifndef CLEAVE_CLI_TERMINAL_H
#define CLEAVE_CLI_TERMINAL_H

#include <cleave/cleave.h>

#define PRINTS __attribute__((format(printf, 1, 2)))

void terminal_set_quiet(bool quiet);

/* Messages then go to the listener instead, as "status", "warning", "detail" or "error". */
typedef void Listener(const char *kind, const char *text);
void terminal_set_listener(Listener *listener);

void print_status(const char *format, ...) PRINTS;
void print_error(const char *format, ...) PRINTS;
void print_progress(const cleave_progress *progress);

/* Prints the library's error, and returns the exit status that it calls for. */
int report_failure(const cleave_error *error);

/* A cleave_log_function. */
void print_log(void *user, cleave_log_level level, const char *message);

typedef struct ShortText {
    char text[32];
} ShortText;

ShortText format_seconds(double seconds);
ShortText format_bytes(uint64_t bytes);

/* On a clock that never goes back. */
double now_seconds(void);

#endif
