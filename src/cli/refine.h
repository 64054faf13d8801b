/* Carries out the render requests of `cleave serve`, a short step at a time so that the next
 * request is soon heard: first drafts, then the whole picture, and on the CPU while a GPU's
 * programs build. */
#ifndef CLEAVE_CLI_REFINE_H
#define CLEAVE_CLI_REFINE_H

#include "cli/feed.h"

#include <stdatomic.h>

/* A session, and the render that it was last given. */
typedef struct Renderer {
    cleave_session *session;
    unsigned request; /* 0: none that is of use. */
    Scale scale;
    double start, loading_start;
    double paths_per_second, restart_seconds; /* As last measured; 0 before that. */
    atomic_bool is_building;
} Renderer;

typedef struct Refiner {
    cleave_session_options options;
    Renderer chosen, stand_in;
    Renderer *current;
    unsigned request; /* 0 while there is nothing to do. */
    const Options *wanted;
    uint32_t width, height;
    Feed feed;
    double next_report;
} Refiner;

/* Opens the devices. The refiner must not move afterwards. Close it even if this fails. */
bool refiner_open(Refiner *refiner, const cleave_session_options *options, cleave_error *error);

/* Returns false, and leaves things to the end of the process, if a driver is still building. */
bool refiner_close(Refiner *refiner);

/* `wanted` must last until the request has ended, and the scene must not change before that. */
void refiner_begin(Refiner *refiner, unsigned request, const Options *wanted,
                   const cleave_scene *scene);

/* While there is a request. Each sends its last reply if it ends it. */
void refiner_step(Refiner *refiner, const cleave_scene *scene);
void refiner_cancel(Refiner *refiner);

#endif
