/* One device's thread in a round. */
#ifndef CLEAVE_RENDER_WORKER_H
#define CLEAVE_RENDER_WORKER_H

#include "render/pool.h"

/* Takes and renders pieces until none is left for it, and then collects. If the device fails, what
 * it has lost stays in the worker's `pending`. `error` must not be NULL. */
bool worker_run(DevicePool *pool, Worker *worker, Error *error);

#endif
