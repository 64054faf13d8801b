/* The pool's rules for which device gets what. The caller holds the pool's lock. */
#ifndef CLEAVE_RENDER_SHARE_H
#define CLEAVE_RENDER_SHARE_H

#include "render/pool.h"

/* The batch that a worker should take from next, or NULL when it is done with the round. */
Batch *share_choose(Pool *pool, const Worker *worker);

/* Takes the worker's next piece from the batch, and notes it as pending. */
Work share_take(Pool *pool, Worker *worker, Batch *batch);

/* Work that a failed device lost and no other has taken yet, or NULL. */
Batch *share_lost_work(Pool *pool);

#endif
