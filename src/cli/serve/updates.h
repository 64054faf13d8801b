/* The pictures that `cleave serve` sends while it renders, and when each is worth sending. */
#ifndef CLEAVE_CLI_SERVE_UPDATES_H
#define CLEAVE_CLI_SERVE_UPDATES_H

#include "cli/options.h"

/* A render of a request's picture, whose sides are divided by `divider`. */
typedef struct DraftScale {
    uint32_t divider, width, height;
} DraftScale;

typedef struct PixelUpdates {
    unsigned request;
    const char *shown_pass; /* NULL for the picture itself. */
    bool denoises;
    bool precede_passes; /* They only show how far a final render has come. */
    /* Of the last picture, which no coarser or noisier one may follow. No divider: none yet. */
    uint32_t divider, samples;
    double start, next_time;
} PixelUpdates;

PixelUpdates updates_begin(unsigned request, const Options *wanted);

/* Sends the session's picture, if it is better than the last and that was long enough ago. */
bool updates_offer(PixelUpdates *updates, cleave_session *session, DraftScale scale,
                   const cleave_progress *progress, cleave_error *error);

#endif
