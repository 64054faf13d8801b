/* Polls a running render to show progress, refresh the preview and act on signals. */
#include "cli/monitor.h"

#include "base/console.h"
#include "cli/terminal.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#define POLL_SECONDS 0.1
#define PREVIEW_SECONDS 2.0
#define PREVIEW_SHARE 0.05 /* Of the time, at most. */

/* Schedulers often send a signal twice, so only a third means that the user will not wait. */
enum { SIGNALS_TO_ABORT = 3 };

static atomic_int first_signal;
static atomic_int signal_count;

static void note_signal(int number)
{
    const int count = ++signal_count;
    if (count == 1) {
        first_signal = number;
    } else if (count >= SIGNALS_TO_ABORT) {
        _Exit(EXIT_SIGNAL + number);
    }
}

void catch_interrupts(void)
{
    signals_catch(note_signal);
}

int interrupt_signal(void)
{
    return first_signal;
}

void write_preview(const cleave_picture *picture, const Options *options)
{
    cleave_error error;
    if (options->preview && picture &&
        !cleave_picture_write(picture, options->preview, &options->output, &error)) {
        print_log(NULL, CLEAVE_LOG_WARNING, error.message);
    }
}

/* Returns the seconds until the next is due. */
static double refresh_preview(cleave_session *session, const Options *options)
{
    const double start = now_seconds();
    cleave_picture *picture = cleave_session_region_picture(session, NULL, NULL);
    write_preview(picture, options);
    cleave_picture_destroy(picture);
    return fmax(PREVIEW_SECONDS, (now_seconds() - start) / PREVIEW_SHARE);
}

void monitor_render(cleave_session *session, const Options *options)
{
    double next_preview = options->preview ? PREVIEW_SECONDS / 4 : INFINITY;
    bool was_loading = true;
    while (!cleave_session_wait(session, POLL_SECONDS)) {
        cleave_progress progress = {.size = sizeof progress};
        cleave_session_progress(session, &progress);
        if (was_loading) {
            /* Drivers built on LLVM put in handlers of their own while they compile. */
            catch_interrupts();
            was_loading = progress.state == CLEAVE_STATE_LOADING;
        }
        if (first_signal && was_loading) {
            /* A driver's compiler cannot be stopped, and there is nothing to save yet. */
            print_error("interrupted before rendering began");
            _Exit(EXIT_SIGNAL + first_signal);
        }
        if (first_signal) {
            cleave_session_cancel(session);
        } else if (progress.seconds >= next_preview) {
            next_preview = progress.seconds + refresh_preview(session, options);
        }
        print_progress(&progress);
    }
}
