/* What a served render gives when it ends: files or passes, statistics and times. */
#ifndef CLEAVE_CLI_SERVE_RESULTS_H
#define CLEAVE_CLI_SERVE_RESULTS_H

#include "cli/options.h"

typedef struct Delivery {
    unsigned request;
    const Options *wanted;
    cleave_session *session;
    double start;     /* Of the request. */
    uint32_t samples; /* The most that a pixel has had; results_deliver finds it. */
} Delivery;

/* A render that is not whole gives only its noisy picture. Failures are reported. */
bool results_deliver(Delivery *delivery, bool is_whole);

#endif
