/* The pool's rules for which device gets what. The caller holds the pool's lock. */
#ifndef CLEAVE_RENDER_SCHEDULE_H
#define CLEAVE_RENDER_SCHEDULE_H

#include "render/pool.h"

/* The batch that a worker should take from next, or NULL when it is done with the round. */
TileBatch *schedule_choose_batch(DevicePool *pool, const Worker *worker);

/* Takes the worker's next piece from the batch, and notes it as pending. */
Work schedule_take_work(DevicePool *pool, Worker *worker, TileBatch *batch);

/* Work that a failed device lost and no other has taken yet, or NULL. */
TileBatch *schedule_lost_work(DevicePool *pool);

#endif
