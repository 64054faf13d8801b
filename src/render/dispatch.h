/* Runs one round on all the devices of a pool. */
#ifndef CLEAVE_RENDER_DISPATCH_H
#define CLEAVE_RENDER_DISPATCH_H

#include "render/pool.h"

/* Renders the round into the film, and counts its samples there. It stops early, though with every
 * pixel's samples still one unbroken run, for a reader, at `deadline` on the clock, or when tiles
 * must shrink. Only cancelling or the last device's failure can leave gaps. */
bool dispatch_round(DevicePool *pool, Round *round, Film *film, double deadline, Error *error);

#endif
