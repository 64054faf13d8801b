/* Messages for the user go to the embedding program's callback, since the library never prints. */
#ifndef CLEAVE_BASE_LOG_H
#define CLEAVE_BASE_LOG_H

#include "base/error.h"

typedef struct Log {
    cleave_log_function function; /* NULL drops every message. */
    void *user;
    bool strict; /* Warnings are errors. */
} Log;

/* Passes text of any length on unchanged. `log` may be NULL, here and below. */
void log_text(const Log *log, cleave_log_level level, const char *text);

void log_status(const Log *log, const char *format, ...) PRINTF_LIKE(2);

/* Reports a warning and returns true; a strict log fills `error` and returns false instead. */
bool log_warning(const Log *log, Error *error, const char *format, ...) PRINTF_LIKE(3);

#endif
