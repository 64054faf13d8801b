/* Carries out the render requests of `cleave serve`, a short step at a time so that the next
 * request is soon heard: first drafts, then the whole picture, and on the CPU while a GPU's
 * programs build. */
#ifndef CLEAVE_CLI_SERVE_PROGRESSIVE_H
#define CLEAVE_CLI_SERVE_PROGRESSIVE_H

#include "cli/serve/updates.h"

#include <stdatomic.h>

/* A session, and the render that it was last given. */
typedef struct ServedSession {
    cleave_session *session;
    unsigned request; /* 0: none that is of use. */
    DraftScale scale;
    double start, loading_start;
    double paths_per_second, restart_seconds; /* As last measured; 0 before that. */
    atomic_bool is_building;
} ServedSession;

typedef struct ProgressiveRender {
    cleave_session_options options;
    ServedSession chosen, fallback;
    ServedSession *current;
    unsigned request; /* 0 while there is nothing to do. */
    const Options *wanted;
    uint32_t width, height;
    PixelUpdates updates;
    double start, next_report;
} ProgressiveRender;

/* Opens the devices. It must not move afterwards. Close it even if this fails. */
bool progressive_open(ProgressiveRender *progressive, const cleave_session_options *options,
                      cleave_error *error);

/* Returns false, and leaves things to the end of the process, if a driver is still building. */
bool progressive_close(ProgressiveRender *progressive);

/* `wanted` must last until the request has ended, and the scene must not change before that. */
bool progressive_begin(ProgressiveRender *progressive, unsigned request, const Options *wanted,
                       const cleave_scene *scene, cleave_error *error);

/* While there is a request. Each sends its last reply if it ends it. */
void progressive_step(ProgressiveRender *progressive, const cleave_scene *scene);
void progressive_cancel(ProgressiveRender *progressive);

#endif
