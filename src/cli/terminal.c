/* Prints status lines, errors and the progress bar. */
#include "cli/terminal.h"

#include "base/clock.h"
#include "base/console.h"
#include "cli/options.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BAR_WIDTH = 30 };

/* The library's messages come from other threads. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_quiet;
static bool is_bar_shown;
static Listener *message_listener;

void terminal_set_listener(Listener *listener)
{
    message_listener = listener;
}

void terminal_set_quiet(bool quiet)
{
    is_quiet = quiet;
}

double now_seconds(void)
{
    return clock_seconds();
}

ShortText format_seconds(double seconds)
{
    ShortText formatted;
    const int64_t whole = llround(fmin(seconds, 1e9));
    if (whole < 60) {
        snprintf(formatted.text, sizeof formatted.text, "%.*f s", seconds < 10 ? 1 : 0, seconds);
    } else if (whole < 3600) {
        snprintf(formatted.text, sizeof formatted.text, "%" PRId64 " min %02" PRId64 " s",
                 whole / 60, whole % 60);
    } else {
        snprintf(formatted.text, sizeof formatted.text, "%" PRId64 " h %02" PRId64 " min",
                 whole / 3600, whole / 60 % 60);
    }
    return formatted;
}

ShortText format_bytes(uint64_t bytes)
{
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT_OF(units); unit++) {
        amount /= 1024;
    }
    ShortText formatted;
    snprintf(formatted.text, sizeof formatted.text, "%.1f %s", amount, units[unit]);
    return formatted;
}

static void print_line(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    if (message_listener) {
        char text[2 * sizeof(cleave_error)];
        vsnprintf(text, sizeof text, format, arguments);
        message_listener(stream == stdout ? "status" : "error", text);
        return;
    }
    pthread_mutex_lock(&lock);
    if (is_bar_shown) {
        fputs("\r\033[K", stdout);
        is_bar_shown = false;
    }
    fflush(stdout);
    fputs(prefix, stream);
    vfprintf(stream, format, arguments);
    fputc('\n', stream);
    fflush(stream);
    pthread_mutex_unlock(&lock);
}

void print_status(const char *format, ...)
{
    if (!is_quiet) {
        va_list arguments;
        va_start(arguments, format);
        print_line(stdout, "", format, arguments);
        va_end(arguments);
    }
}

void print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(stderr, "cleave: ", format, arguments);
    va_end(arguments);
}

int report_failure(const cleave_error *error)
{
    print_error("%s", error->message);
    return error->status == CLEAVE_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_FAILED;
}

void print_log(void *user, cleave_log_level level, const char *message)
{
    (void)user;
    if (level == CLEAVE_LOG_STATUS) {
        print_status("%s", message);
    } else if (message_listener) {
        message_listener(level == CLEAVE_LOG_WARNING ? "warning" : "detail", message);
    } else {
        print_error("%s%s", level == CLEAVE_LOG_WARNING ? "warning: " : "", message);
    }
}

/* A line that wrapped could not be drawn over, so it is cut to the window. */
static void draw_bar(double fraction, const char *text, int columns)
{
    char bar[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++) {
        bar[i] = i + 1 <= fraction * BAR_WIDTH ? '#' : '-';
    }
    char line[256];
    snprintf(line, sizeof line, "[%s] %s", bar, text);
    pthread_mutex_lock(&lock);
    printf("\r%.*s\033[K", columns - 1, line);
    fflush(stdout);
    is_bar_shown = true;
    pthread_mutex_unlock(&lock);
}

/* Lines come further apart as the render goes on, up to a minute, to keep a night's log short. */
static bool is_line_due(double seconds)
{
    static double last;
    last = seconds < last ? 0 : last;
    const bool is_due = seconds >= last + fmin(fmax(last / 4, 1), 60);
    last = is_due ? seconds : last;
    return is_due;
}

void print_progress(const cleave_progress *progress)
{
    if (is_quiet || progress->state != CLEAVE_STATE_RENDERING) {
        return;
    }
    char text[128];
    const int used =
        snprintf(text, sizeof text, "%3d%%  sample %u of %u", (int)(progress->fraction * 100),
                 progress->samples_done, progress->samples);
    if (progress->seconds_left >= 0) {
        snprintf(text + used, sizeof text - (size_t)used, ", %s left",
                 format_seconds(progress->seconds_left).text);
    }
    const int columns = console_columns();
    if (columns) {
        draw_bar(progress->fraction, text, columns);
    } else if (is_line_due(progress->seconds)) {
        print_status("%s", text);
    }
}
