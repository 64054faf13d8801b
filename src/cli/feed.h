/* The pictures that `cleave serve` sends while it renders, and when each is worth sending. */
#ifndef CLEAVE_CLI_FEED_H
#define CLEAVE_CLI_FEED_H

#include "cli/options.h"

/* A render of a request's picture, whose sides are divided by `divider`. */
typedef struct Scale {
    uint32_t divider, width, height;
} Scale;

typedef struct Feed {
    unsigned request;
    bool denoises;
    /* Of the last picture, which no coarser or noisier one may follow. No divider: none yet. */
    uint32_t divider, samples;
    double start, next_time;
} Feed;

Feed feed_begin(unsigned request, bool denoises);

/* Sends the session's picture, if it is better than the last and that was long enough ago. */
bool feed_offer(Feed *feed, cleave_session *session, Scale scale, const cleave_progress *progress,
                cleave_error *error);

#endif
