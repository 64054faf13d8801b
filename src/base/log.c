/* Formats messages, and passes them to the callback one at a time. */
#include "base/log.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_SIZE = 2048 };

/* Callbacks are promised one message at a time. */
static pthread_mutex_t callback_lock = PTHREAD_MUTEX_INITIALIZER;

void log_text(const Log *log, cleave_log_level level, const char *text)
{
    if (log && log->function) {
        pthread_mutex_lock(&callback_lock);
        log->function(log->user, level, text);
        pthread_mutex_unlock(&callback_lock);
    }
}

void log_status(const Log *log, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log_text(log, CLEAVE_LOG_STATUS, text);
}

bool log_warning(const Log *log, Error *error, const char *format, ...)
{
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (log && log->strict) {
        return FAIL(error, CLEAVE_ERROR_INPUT, "%s", text);
    }
    log_text(log, CLEAVE_LOG_WARNING, text);
    return true;
}
